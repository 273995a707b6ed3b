"""GitHub Classroom. Only its roster is special: work comes as a plain folder of repositories."""

from autograder.lms.columns import Row, chosen, with_details
from autograder.lms.student import made_up_id
from autograder.lms.system import Lms
from autograder.lms.tables import Table


def wrote(table: Table) -> bool:
    return "identifier" in table.columns and "githubusername" in table.columns


def row(cells: Row) -> Row:
    """The identifier is whatever the teacher chose: an id, an email or a name.

    The column `name` has what the student calls themselves on GitHub, so it must replace no real name.
    """
    identifier = cells["identifier"]
    if " " in identifier and chosen("id") not in cells:
        last, _, first = identifier.rpartition(",")
        cells = with_details(cells, id=made_up_id(first, last), name=identifier)
    elif "@" in identifier:
        cells = with_details(cells, email=identifier)
    if "groupname" in cells:  # its groups are those of an assignment, and never lab sections
        cells = with_details(cells, team=cells["groupname"])
    return with_details(cells, id=identifier, lms_id="", name="", informal_name=cells.get("name", ""))


LMS = Lms("github_classroom", id_headings=("identifier",), wrote=wrote, row=row)
