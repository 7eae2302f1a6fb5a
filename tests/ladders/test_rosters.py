"""Class lists, personal invitations and student ids."""

import pytest

from domain.errors import RuleViolation
from domain.ladders.class_lists import read_class_list
from tests.ladders.hosting import edit, host, records, rows, sheet, wait
from tests.support.api import ok, refused

IDS = {"Ada": "s1001", "Zoë Ng": "s1002"}


@pytest.mark.parametrize(
    "text",
    [
        "Student ID;Name\ns1001;Ada\ns1002;Zoë Ng\n",
        "\ufeffsep=;\r\nStudent ID;Name;\r\ns1001;Ada;\r\ns1002;Zoë Ng;\r\n;;\r\n",
        '"name","student_id","note"\r"Ada","s1001","a, b; c"\r"Zoë Ng","s1002","two\nlines"',
        "Email\tFull Name\tID\nada@x\tAda\ts1001\n\nzoe@x\t Zoë Ng \ts1002",
        "First name,Last name,ID number\nAda,,s1001\nZoë,Ng,s1002\n",
        "Class 3B\nExported,2027-01-05\n\nID,Name\ns1001,Ada\ns1002,Zoë Ng",
        "Name, Student number\nAda, s1001\nZoë Ng, s1002",
    ],
)
def test_a_class_list_is_read_as_spreadsheets_save_it(text):
    listed = read_class_list(text)
    assert (listed["names"], listed["student_ids"]) == ([*IDS], IDS)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("a, b, c", ["a", "b", "c"]),
        ("a;b\n", ["a", "b"]),
        ("ada\r\n\r\n bob \r\nADA", ["ada", "bob"]),
        ("Name\nada\nstudent", ["ada", "student"]),
        ("student\nada", ["student", "ada"]),
        ("Lovelace, Ada\r\nHopper, Grace\r\nbob\r\n", ["Lovelace, Ada", "Hopper, Grace", "bob"]),
        ('ID, Name\n1, "Lovelace, Ada"', ["Lovelace, Ada"]),
        ("Class list\nName\nAda", ["Ada"]),
        ("Student ID\n1001\n1002", []),
        ("Ada Lovelace,1001", []),
        ('"Lovelace, Ada"', ["Lovelace, Ada"]),
        ('"a;b"\nc', ["a;b", "c"]),
    ],
)
def test_names_alone_are_read_as_people_type_them(text, names):
    assert read_class_list(text)["names"] == names


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("s1001,Ada\ns1002,Zoë Ng", ("2", "1")),
        ("Nr;Wer\ns1001;Ada\ns1002;Zoë Ng", ("wer", "Nr")),
        ("Name,Username,ID\nAda L,Ada,s1001\nZ,Zoë Ng,s1002", ("Username", None)),
    ],
)
def test_where_the_names_are_in_doubt_their_column_must_be_given(text, columns):
    assert read_class_list(text)["names"] == []
    assert read_class_list(text, *columns)["student_ids"] == IDS


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("ID,Name\n1,Ada\n2,ada", "two students are called"),
        ("Name,Email\nJo Li,jo@x\nJo Li,li@x", "two students are called"),
        ("ID,Name\n1,\n", "lacks a player's name"),
        ("ID,Name\n", "no names"),
        (" \n", "no names"),
        ("x" * 33, "over 32 characters"),
    ],
)
def test_a_list_that_would_lose_a_student_is_refused(text, problem):
    with pytest.raises(RuleViolation, match=problem):
        read_class_list(text)


@pytest.fixture
def invited(world):
    owner = world.player()
    terms = {"allowed": [*IDS], "student_ids": IDS, "invitations": True}
    ladder = host(world, by=owner, schedule="round_robin", games=2, **terms)
    listed = sheet(owner.get(f"{ladder}/invitations.csv"))
    assert {row["name"]: row["student_id"] for row in listed} == IDS
    return ladder, owner, {row["name"]: row["invitation"] for row in listed}


def test_only_its_invitation_gives_a_place_even_if_the_name_is_taken(world, invited):
    ladder, owner, codes = invited
    impostor, real, third = world.player("ada"), world.player("the real ada"), world.player()
    for code in (None, "a guess", codes["Zoë Ng"]):
        refused(impostor.post(f"{ladder}/entries", {"code": code}), 403, "forbidden")
    refused(impostor.get(f"{ladder}/invitations.csv"), 403, "forbidden")
    ok(real.post(f"{ladder}/entries", {"code": f" {codes['Ada'].upper().replace('-', ' ')}"}))
    for late in (impostor, third):
        refused(late.post(f"{ladder}/entries", {"code": codes["Ada"]}), 403, "forbidden")
    assert records(world, ladder, "entered")[0]["listed_as"] == "Ada"

    # The class list still has the first name, and giving it again removes nobody.
    assert ok(edit(owner, ladder, allowed=[*IDS]))["allowed"] == ["the real ada", "Zoë Ng"]
    first = sheet(owner.get(f"{ladder}/invitations.csv"))[0]
    assert list(first.values()) == ["Ada", "s1001", codes["Ada"], "the real ada"]


def test_student_ids_come_back_to_the_host_alone(world, invited):
    ladder, owner, codes = invited
    for name, code in zip(("not ada", "ZOË NG"), codes.values(), strict=True):
        ok((student := world.player(name)).post(f"{ladder}/entries", {"code": code}))
    wait(world, 1)
    ok(edit(owner, ladder, student_ids={"Ada": "=1+1"}))
    found = {row["name"]: row["student_id"] for row in sheet(owner.get(f"{ladder}/standings.csv"))}
    assert found == {"not ada": "'=1+1", "ZOË NG": "s1002"}
    assert rows(world, ladder).keys() == found.keys()
    public = [owner.get(ladder), owner.get(f"{ladder}/events"), owner.get("/v1/me/ladders")]
    public += [it.get(f"{ladder}/standings.csv") for it in (student, world.spectator)]
    assert not [answer for answer in public if "s100" in answer.text or "student_id" in answer.text]


@pytest.mark.parametrize(
    "terms",
    [
        {"invitations": True},
        {"invitations": True, "allowed": [*IDS], "entry_code": "acorn"},
        {"entry_code": "acorn", "allowed": ["a", "b"], "student_ids": IDS},
        {"hide_names": True},
        {"hosted": True, "move_seconds": 2},
        {"scoring": 3},
    ],
)
def test_new_terms_that_do_not_go_together_are_refused(world, terms):
    asked = {"name": "Cup", "game": "piou-piou", "players": 2, **terms}
    refused(world.player().post("/v1/ladders", asked), 422, "invalid")
