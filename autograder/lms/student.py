"""A student's details, and the ways in which two lists can mean the same student."""

import re
import unicodedata
from dataclasses import dataclass


@dataclass(frozen=True)
class Student:
    id: str
    first_name: str = ""
    last_name: str = ""
    email: str = ""
    login: str = ""
    lms_id: str = ""  # the LMS's own number: Canvas's user id, or Moodle's participant number
    alias: str = ""  # what else their files may be filed under: a GitHub username, or an anonymous id

    @property
    def full_name(self) -> str:
        return f"{self.first_name} {self.last_name}".strip()

    @property
    def name(self) -> str:
        return self.full_name or self.id

    @property
    def has_made_up_id(self) -> bool:
        """Whether the id was made from the name, because the list had nothing better."""
        made_up = made_up_id(self.full_name), made_up_id(self.full_name, self.lms_id)
        return self.id in made_up and not (self.email or self.login)

    @property
    def has_own_id(self) -> bool:
        """As opposed to an email, a login or a name that serves as one."""
        stand_ins = self.email, self.login, made_up_id(self.full_name)
        return self.id not in stand_ins and not self.has_made_up_id

    def is_also(self, other: "Student") -> bool:
        """Whether they are one person, although their ids differ."""
        pairs = (self.email, other.email), (self.login, other.login)
        shared = [mine.casefold() == theirs.casefold() for mine, theirs in pairs if mine and theirs]
        if self.has_own_id and other.has_own_id:  # an email alone may be a placeholder that several have
            return bool(self.lms_id and self.lms_id == other.lms_id and shared and all(shared))
        if shared:
            return all(shared)
        same_name = bool(self.full_name) and name_words(self.full_name) == name_words(other.full_name)
        return same_name and (self.has_made_up_id or other.has_made_up_id)


def made_up_id(*parts: str) -> str:
    """An id such as `student-one`, for someone of whom only the name is known."""
    return "-".join(_words(" ".join(parts)))


def name_words(name: str) -> tuple[str, ...]:
    """A name's words in any order."""
    return tuple(sorted(_words(name)))


def _words(name: str) -> list[str]:
    """In lower case, and without the accents and punctuation that file names lose."""
    plain = "".join(char for char in unicodedata.normalize("NFKD", name) if not unicodedata.combining(char))
    return re.findall(r"[^\W_]+", re.sub(r"""['’`"&<>|:/\\]""", "", plain.casefold()))
