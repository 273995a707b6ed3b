"""The way back from the views into the record: each difference from what the kit wrote becomes a fact."""

import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from autograder.commands.intake import Intake
from autograder.lms.archives import free_name
from autograder.lms.dates import stamped_time
from autograder.lms.download import fingerprint, sorted_files
from autograder.marks.parties import teams
from autograder.marks.placing import placement
from autograder.notebooks.files import hashes_in, timestamp_in
from autograder.record.facts import Corrected, Extended, Held, Marked, Retimed
from autograder.record.index import Facts
from autograder.record.store import Record
from autograder.record.versions import Files
from autograder.reports.views import gradebook_edits, gradebook_names, states
from autograder.reports.views.gradebook import Gradebook
from autograder.reports.views.submitted import Manifest, manifest_in

Say = Callable[[str], None]


def record_gradebook_edits(book: Gradebook, record: Record, say: Say) -> None:
    facts = record.facts
    enrolled, edited_teams = gradebook_names.changed_students(book, facts)
    marks = gradebook_edits.changed_marks(book)
    overtaken = [(mark, newer) for mark in marks if (newer := newer_mark(facts, mark))]
    with record.transaction("an edit in Formgrader"):
        for fact in *enrolled, *fresh_marks(facts, marks):
            record.add(fact)
            if isinstance(fact, Marked) and fact.version is None:
                reason = "marks were entered in the gradebook for a submission that the kit did not put there"
                record.add(Held(assignment=fact.assignment, student=fact.party, reason=reason))
        for assignment, party, extra in gradebook_names.take_extensions(book):
            members = next((each.members for each in teams(facts, assignment) if each.id == party), (party,))
            for student in members:
                record.add(
                    Extended(assignment=assignment, student=student, extra_time=extra, source="nbgrader")
                )
    if marks:
        gradebook_edits.note_as_recorded(book, len(facts))
    gradebook_names.write_students(book, facts)
    book.note_record(record)
    for team in edited_teams:
        say(f"{team} was edited in nbgrader, and is put back. Teams are set by `pegboard roster FILE`.")
    for mark, newer in overtaken:
        if mark.value != newer.value:
            say(
                f"{mark.assignment}, {mark.party}, {mark.cell}: "
                f"{mark.value!r:.60} was entered in a gradebook that "
                f"was out of date, and is not taken. The newer {newer.value!r:.60} stands."
            )


def fresh_marks(facts: Facts, marks: list[Marked]) -> list[Marked]:
    """Those edits of the gradebook that were made against the record's present marks."""
    return [mark for mark in marks if not newer_mark(facts, mark)]


def newer_mark(facts: Facts, edit: Marked) -> Marked | None:
    """What the same field has been given since the kit wrote the gradebook in which this edit was made."""
    place = edit.notebook, edit.version, edit.cell, edit.field
    for number, mark in reversed(
        facts.marks(edit.assignment, [edit.party], filter(None, [edit.handin])).items()
    ):
        if number > edit.after and (mark.notebook, mark.version, mark.cell, mark.field) == place:
            return mark
    return None


def record_folder_edits(intake: Intake, say: Say) -> set[str]:
    """Return the owners of the folders in submitted/ that are not as the kit wrote them."""
    course, record, name = intake.course, intake.record, intake.assignment.name
    edited, new = set(), {}
    with record.transaction(f"a change in submitted/ for {name}"):
        for owner, folder in course.folders("submitted", name).items():
            if not (manifest := manifest_in(folder, record)):
                new[owner] = folder
                continue
            states.check_state(record, manifest.state, _called(folder))
            files, stamp = hashes_in(folder), timestamp_in(folder)
            if files != manifest.written:
                edited.add(owner)
                _record_corrections(intake, folder, manifest, files, say)
            if stamp != manifest.layout.timestamp:
                edited.add(owner)
                _record_time(intake, folder, manifest, stamp, say)
        senders = _collect(intake, new, say) if new else []
    for owner, folder in new.items():  # it may hold files that the record passes over
        kept = free_name(course.folder("replaced", owner, name) / "hand-in")
        kept.parent.mkdir(parents=True, exist_ok=True)
        folder.rename(kept)
    return edited | {intake.party(sender).id for sender in senders}


def _collect(intake: Intake, folders: dict[str, Path], say: Say) -> list[str]:
    """Take in the folders that the kit did not write, as any plain folders are. Return their senders."""
    name = intake.assignment.name
    with tempfile.TemporaryDirectory(dir=intake.course.scratch) as made:
        scratch = Path(made)
        for owner, folder in folders.items():
            shutil.copytree(folder, scratch / "new" / owner / name, symlinks=True)
        files, download = (
            sorted_files(scratch / "new", scratch, name, [], intake.directory),
            fingerprint(scratch / "new"),
        )
        deliveries = intake.deliveries(files, download, scratch / "uploads")
        intake.take(deliveries, download, files)
    for owner, reason in {
        file.name.parts[0]: file.detail for file in files if file.fate == "not placed"
    }.items():
        say(f"submitted/{owner}/{name} is not placed: {reason}. It is moved to course/state/replaced/.")
    return [each.received.sender for each in deliveries]


def record_renamed_notebooks(intake: Intake) -> None:
    """If the lesson has gained or renamed a notebook, look for that one in the hand-ins that came before."""
    assignment = intake.assignment.name
    placed = placement(intake.facts, assignment, intake.assignment.has_teams).sender
    lacking = [
        number
        for number, each in intake.facts.received(assignment).items()
        if intake.released.keys() - each.versions.keys()
    ]
    senders = {intake.party(placed[number]).id for number in lacking if number in placed}
    with intake.record.transaction("a change to the lesson's notebooks"):
        for handin in [each for sender in sorted(senders) for each in intake.history(sender).handins]:
            for name in sorted(intake.released.keys() - handin.versions.keys()):
                files = {
                    path: content for each in handin.versions.values() for path, content in each.files.items()
                }
                version = intake.examine_stored(handin.spare_files | files)[name]
                fact = Corrected(
                    assignment=intake.assignment.name,
                    sender=handin.sender,
                    files={},
                    handin=handin.number,
                    replaces="",
                    version=version,
                )
                intake.record.add(fact)


def _record_time(intake: Intake, folder: Path, manifest: Manifest, stamp: str, say: Say) -> None:
    if time := stamped_time(stamp, intake.assignment.zone):
        edit = Retimed(handin=manifest.layout.last_handin, time=time, is_edit=True)
        if max(intake.facts.find(Retimed, (edit.handin,)), default=0) <= manifest.after:
            intake.record.add(edit)
        say(f"{_called(folder)}: timestamp.txt has changed, and waits for `pegboard confirm`.")
    else:
        say(f"{_called(folder)}: timestamp.txt holds no time, and is put back. Use `pegboard retime`.")


def _record_corrections(intake: Intake, folder: Path, manifest: Manifest, files: Files, say: Say) -> None:
    intake.record.keep(folder)
    files = _without_copies(files, manifest)
    before = manifest.layout.files
    changed = {path for path in files.keys() | before.keys() if files.get(path) != before.get(path)}
    versions = intake.examine_stored(files)
    used: set[str] = set()
    for name, shown in manifest.layout.versions.items():
        version = versions[name]
        if changed.isdisjoint([*shown.paths, *version.files]):
            continue
        if shown.has_work and not (version.work or version.damaged):
            say(f"{_called(folder)}: {name}.ipynb is gone, and is put back. Use `pegboard withdraw`.")
            continue
        used |= version.files.keys()
        fact = Corrected(
            assignment=folder.name,
            sender=shown.sender,
            files={path: files[path] for path in changed & files.keys()},
            handin=shown.handin,
            replaces=shown.id,
            version=version,
            is_edit=True,
        )
        # A command that was killed may have recorded it already.
        since = intake.facts.about(Corrected, folder.name, [shown.sender])
        if not any(each == fact for number, each in since.items() if number > manifest.after):
            intake.record.add(fact)
        say(f"{_called(folder)}: {name} has changed, and waits for `pegboard confirm`.")
    if unused := sorted(changed & files.keys() - used):
        kept = free_name(intake.course.folder("replaced", folder.parent.name, folder.name) / "edited")
        shutil.copytree(folder, kept, symlinks=True)
        say(
            f"{_called(folder)}: no notebook uses {', '.join(unused[:5])}. The folder as it was is in {kept}."
        )


def _without_copies(files: Files, manifest: Manifest) -> Files:
    """An edit of the copy under the released name is an edit of its original."""
    files = dict(files)
    for copy, original in manifest.layout.copies.items():
        if files.get(copy) == manifest.written[copy]:
            del files[copy]
        elif copy in files and files.get(original) == manifest.written[original]:
            files[original] = files.pop(copy)
    return files


def _called(folder: Path) -> str:
    return f"submitted/{folder.parent.name}/{folder.name}"
