"""The kit's own files in a course: JSON with a format number, written whole or not at all."""

import json
from base64 import b64encode
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from autograder.course.errors import UserError

FORMAT = 1


def write_whole(path: Path, data: bytes) -> None:
    """Whoever reads the file meanwhile, or after a crash, gets the old contents or the new, never a part."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.draft")
    draft.write_bytes(data)
    draft.replace(path)


def save(path: Path, data: dict[str, Any], indent: int | None = None) -> None:
    """Bytes are written in Base64. Unlike pydantic's JSON, this keeps a file's name that is not Unicode."""
    text = json.dumps({"format": FORMAT, **data}, indent=indent, default=lambda raw: b64encode(raw).decode())
    write_whole(path, f"{text}\n".encode())


def load(path: Path) -> dict[str, Any]:
    """What was saved, or nothing if the file is not there."""
    if not path.exists():
        return {}
    try:
        data = json.loads(path.read_bytes())
        number = data.pop("format")
    except (ValueError, KeyError, TypeError, AttributeError):
        raise _damaged(path) from None
    if number != FORMAT:
        raise UserError(f"{path} has format {number}, from a later release of the kit: upgrade")
    return data


class Stored(BaseModel):
    """The typed contents of such a file."""

    model_config = ConfigDict(frozen=True, val_json_bytes="base64")

    @classmethod
    def read(cls, path: Path) -> Self:
        """A file that is not there has no fields."""
        try:
            return cls.model_validate(load(path))
        except ValidationError:
            raise _damaged(path) from None

    def write(self, path: Path) -> None:
        save(path, self.model_dump())


def _damaged(path: Path) -> UserError:
    return UserError(f"{path} is damaged: restore it from your backup")
