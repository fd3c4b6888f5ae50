from dataclasses import replace
from datetime import UTC, datetime
from zoneinfo import ZoneInfo, available_timezones

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from traitlets.config import Config

from classroom.course.errors import CourseError
from classroom.course.times import read_time, show_time
from classroom.course.timestamps import read_timestamp
from tests.classroom.courses import configure

PARIS = ZoneInfo("Europe/Paris")


@pytest.mark.parametrize(
    ("text", "in_utc"),
    [
        ("2027-03-04 23:59", "2027-03-04 22:59"),
        ("2027-07-04 23:59", "2027-07-04 21:59"),
        ("2027-03-04", "2027-03-04 22:59:59"),
        ("2027-03-04T12:00:30Z", "2027-03-04 12:00:30"),
        ("2027-03-04T12:00-05:00", "2027-03-04 17:00"),
        ("2027-03-04 12:00 UTC+2", "2027-03-04 10:00"),
        ("2027-03-04 12:00 Asia/Kolkata", "2027-03-04 06:30"),
        ("2027-10-31 02:30 +0100", "2027-10-31 01:30"),
        ("March 4th, 2027 at 5pm", "2027-03-04 16:00"),
        ("25/03/2027 9:00", "2027-03-25 08:00"),
        ("03/25/2027 9:00", "2027-03-25 08:00"),
        ("Thursday, 4 March 2027, 12:05 AM", "2027-03-03 23:05"),
        ("Thursday, March 4, 2027, 12:05\u202fPM", "2027-03-04 11:05"),
        ("Donnerstag, 4. März 2027, 23:59", "2027-03-04 22:59"),
        ("jeudi 4 mars 2027, 23:59", "2027-03-04 22:59"),
        ("jueves, 4 de marzo de 2027, 23:59", "2027-03-04 22:59"),
        ("quinta-feira, 4 de março de 2027, 23:59", "2027-03-04 22:59"),
        ("quinta-feira, 4 de março de 2027 às 18:00", "2027-03-04 17:00"),
        ("torstaina 4. maaliskuuta 2027, 18.00", "2027-03-04 17:00"),
        ("torstai 4. maaliskuuta 2027, klo 18.00", "2027-03-04 17:00"),
        ("2027年 03月 4日(木曜日) 18:00", "2027-03-04 17:00"),
        ("2027年03月4日 星期四 下午6:00", "2027-03-04 17:00"),
        ("25.03.2027 18:00 Uhr", "2027-03-25 17:00"),
        ("25.03.2027", "2027-03-25 22:59:59"),
        ("2027-03-04 18h00", "2027-03-04 17:00"),
        ("2027-03-04 18h", "2027-03-04 17:00"),
        ("2027-03-04 23.59", "2027-03-04 22:59"),
        ("4 March 2027 11.59pm", "2027-03-04 22:59"),
        ("2027-03-04 18:00 CET", "2027-03-04 17:00"),
        ("2027-10-31 02:30 CEST", "2027-10-31 00:30"),
        ("2027-03-04 18:00 JST", "2027-03-04 09:00"),
        ("2027-03-04T05:00-08:00", "2027-03-04 13:00"),
    ],
)
def test_times_as_people_and_moodle_write_them(text, in_utc):
    assert read_time(text, PARIS) == datetime.fromisoformat(in_utc)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("03/04/2027", "either way round"),
        ("3.4.2027 12:00", "either way round"),
        ("4 March", "year of four digits"),
        ("27-03-04", "year of four digits"),
        ("2027-03-04 17:00-18:00", "range of times"),
        ("2027-03-04 9:00 - 10:00", "range of times"),
        ("2027-13-04", "no day of the calendar"),
        ("2027-07-04 12:00 CET", "CET does not name one zone"),
        ("2027-07-04 12:00 EST", "EST does not name one zone"),
        ("2027-03-04 12:00 cst", "no part of a date|unclear"),
        ("tomorrow", "year of four digits"),
        ("2027-02-30", "day"),
        ("2027-03-04 24:00", "hour"),
        ("Friday 4 March 2027", "is a Thursday"),
        ("2027-03-04 midnight", "time of day"),
        ("2027-03-04 12:00 CST", "CST does not name one zone"),
        ("2027-03-04 12:00 Europe/Pariss", "no time zone"),
        ("2027-03-28 02:30", "does not exist"),
        ("2027-10-31 02:30", r"happens twice.*\+0200 or \+0100"),
    ],
)
def test_a_time_that_could_be_misread_is_refused(text, message):
    with pytest.raises(CourseError, match=message):
        read_time(text, PARIS)


ZONES = st.sampled_from(sorted(key for key in available_timezones() if "/" in key)).map(ZoneInfo)
MOMENTS = st.datetimes(datetime(2020, 1, 1), datetime(2035, 1, 1))


@settings(max_examples=200)
@given(MOMENTS, ZONES)
def test_a_time_as_it_is_printed_is_read_back(when, zone):
    when = when.replace(microsecond=0)
    assert read_time(show_time(when, zone), zone) == when


@settings(max_examples=300)
@given(MOMENTS, ZONES)
def test_every_time_that_nbgrader_writes_is_read(released_course, when, zone):
    written = f"{when.replace(tzinfo=UTC).astimezone(zone):%Y-%m-%d %H:%M:%S.%f %Z}"
    course = replace(released_course, config=Config({"Exchange": {"timezone": zone.key}}))
    assert read_timestamp(course, written) == when


@pytest.mark.parametrize(("name", "hour"), [("PDT", 19), ("CEST", 10), ("BST", 11), ("JST", 3)])
def test_an_abbreviation_that_names_one_zone_needs_no_setting(released_course, name, hour):
    read = read_timestamp(released_course, f"2027-07-04 12:00:00.000000 {name}")
    assert read == datetime(2027, 7, 4, hour)


def test_an_abbreviation_of_two_zones_is_not_guessed(course):
    with pytest.raises(ValueError, match=r"c\.Exchange\.timezone"):
        read_timestamp(course, "2027-01-04 12:00:00.000000 CST")
    course = configure(course, "c.Course.timezone = 'America/Chicago'")
    assert read_timestamp(course, "2027-01-04 12:00:00.000000 CST") == datetime(2027, 1, 4, 18)
