"""`pegboard upgrade`: brings the kit's newer lessons and graders into a course, and says what it kept."""

from collections.abc import Collection
from contextlib import ExitStack

from autograder.authoring import kit_files
from autograder.authoring.handout import handed_out
from autograder.authoring.upgrade_plan import Action, File, Part, Plan, list_after, plan_for
from autograder.authoring.upgrading import carry_out, compare, fit_baselines
from autograder.commands import migration
from autograder.commands.opening import opened
from autograder.course import SETTINGS, Course, UserError
from autograder.hidden_choosers import KINDS
from autograder.record.store import Record


def upgrade(
    course: Course, graded: Collection[str] = (), take: Collection[str] = (), check: bool = False
) -> tuple[str, bool]:
    """Return the report, and whether all went well.

    It fails if something that was asked for by name is kept, and a check fails if there is something to take.
    """
    if course.root == kit_files.TEMPLATE:
        raise UserError("this folder is the kit itself. Run this in a course that `pegboard init` made.")
    original, kit = kit_files.read_list(course), kit_files.kit_files()
    backup = None
    # Opening migrates a course of an earlier format, which must happen while its lessons are the old ones.
    with ExitStack() as stack:
        if not check:
            stack.enter_context(stack.enter_context(opened(course)).command("pegboard upgrade"))
        in_use = _in_use(course)
        plan = plan_for(compare(course, original, kit), in_use, graded, take)
        fixed = in_use.keys() - {name.split("/")[0] for name in graded}
        plan = fit_baselines(course, plan, kit, fixed)
        if not check:
            backup = carry_out(course, plan, kit, fixed)
            updated = list_after(plan, original, kit_files.digests_of(kit))
            kit_files.write_list(course.root / kit_files.LIST, updated)
    taken = [part for part, action in plan.items() if action is Action.TAKE]
    lines = _taken(taken, check) + _kept(plan, in_use)
    if backup:
        lines.append(f"The files that were replaced are in {backup.relative_to(course.root).as_posix()}/.")
    if not check:
        lines += _next_steps(taken, in_use)
    refused = [
        part
        for part, action in plan.items()
        if part.is_among([*graded, *take]) and action not in (Action.TAKE, Action.UP_TO_DATE)
    ]
    return "\n".join(lines), not refused and not (check and taken)


def _in_use(course: Course) -> dict[str, str]:
    """What students have or have handed in, and the words that say so. It changes nothing in the course."""
    facts = None if migration.is_needed(course) else Record(course.record).facts
    in_use = dict.fromkeys(handed_out(course), "was handed out")
    for name in course.assignments():
        if course.folders("submitted", name) or (facts is not None and facts.received(name)):
            in_use[name] = "has hand-ins"
    if any(course.state.glob("samples/*")) or any(course.state.glob("events/*")):
        in_use[KINDS] = "made the samples that students have"
    return in_use


def _taken(parts: list[Part], check: bool) -> list[str]:
    if not parts:
        return ["There is nothing to bring in."]
    heading = "`pegboard upgrade` would bring in:" if check else "Brought in from the kit:"
    return [heading, *sorted(f"  {part.name}{'' if part.is_present else ' (new)'}" for part in parts)]


def _kept(plan: Plan, in_use: dict[str, str]) -> list[str]:
    def having(action: Action) -> list[Part]:
        return sorted((part for part in plan if plan[part] is action), key=lambda part: part.name)

    lines = []
    if edited := having(Action.KEEP_EDITED):
        lines.append("Kept, because you changed them:")
        for part in edited:
            newer = "the kit has a newer version" if part.has_newer_version else "the kit has nothing newer"
            lines += [f"  {part.name} ({newer})", *(f"    {_edit(file)}" for file in part.edited)]
        if any(part.has_newer_version for part in edited):
            lines.append(f"  To compare, see the kit's files in {kit_files.TEMPLATE}.")
            lines.append("  To replace yours, run `pegboard upgrade --take NAME`. It keeps a copy.")
    if used := having(Action.KEEP_IN_USE):
        lines.append("Kept, because students have them:")
        lines += sorted(
            {f"  {name} {why}" for name, why in in_use.items() for part in used if part.is_among([name])}
        )
        lines.append("  To upgrade one anyway, run `pegboard upgrade --graded NAME`. Marks may change.")
    if lending := having(Action.KEEP_FOR_BASELINES):
        lines.append(
            "Not brought in, because they share a baselines.py with a lesson that is kept or left out:"
        )
        lines += [f"  {part.name}" for part in lending]
        lines.append("  To bring them in, name that lesson after `--take` or `--graded`.")
    if left_out := [part.name for part in having(Action.LEAVE_OUT)]:
        lines.append(f"Not in this course: {', '.join(left_out)}")
        lines.append("  To add one, run `pegboard upgrade --take NAME`.")
    return lines


def _edit(file: File) -> str:
    if file.present is None:
        return f"you removed {file.path}"
    return f"you {'changed' if file.original else 'added'} {file.path}"


def _next_steps(taken: list[Part], in_use: dict[str, str]) -> list[str]:
    assignments = sorted({part.assignment for part in taken if part.assignment})
    lines = [
        f"Run `pegboard grade {name}`: its hand-ins have no mark until then."
        for name in assignments
        if in_use.get(name) == "has hand-ins"
    ]
    project = kit_files.the_kit().settings.tournament.assignment
    if any(part.name == project and not part.is_present for part in taken):
        lines += [
            f"For its tournament, run `pegboard upgrade --take {' '.join(kit_files.FOR_THE_TOURNAMENT)}`.",
            f"Copy its settings, such as `teams = true`, from {kit_files.TEMPLATE / SETTINGS}.",
        ]
    if assignments:
        lines.append(
            "Run `pegboard verify`. If students already have one of these lessons, hand it out again."
        )
    return lines
