"""get_current_datetime and convert_time."""
import os
import pathlib
import random
import re
import shutil
import time
import zoneinfo
from datetime import datetime, timedelta, timezone

import pytest

from harness import BUILD, text_of
from wire.basics.client import answer, results
from systems import WINDOWS, Path, not_on_windows

TZDATA = BUILD / "zoneinfo" if WINDOWS else pathlib.Path("/usr/share/zoneinfo")


@pytest.fixture
def basics(serve):
    return serve("--tools", "basics")


def serve_with(serve, **variables):
    return serve("--tools", "basics", env={**os.environ, **variables})


def conversion(source, clock, target, date=None):
    arguments = {"source_timezone": source, "time": clock, "target_timezone": target}
    return arguments if date is None else {**arguments, "date": date}


def convert(server, *words):
    return answer(server, "convert_time", **conversion(*words))


def refusal(server, *words):
    return server.error("convert_time", **conversion(*words))


def test_now_is_utc_by_default_whatever_the_local_zone(serve):
    before = time.time()
    now = answer(serve_with(serve, TZ="Asia/Tokyo"), "get_current_datetime")
    assert int(before * 1000) <= now["timestamp"] <= time.time() * 1000
    assert now["timezone"] == "UTC"
    expected = datetime.fromtimestamp(now["timestamp"] // 1000, timezone.utc)
    assert now["datetime"] == now["iso8601"] == expected.isoformat()


@pytest.mark.parametrize("zone", ["Europe/Oslo", "Pacific/Kiritimati", "America/St_Johns", "EST"])
def test_now_in_a_zone(basics, zone):
    now = answer(basics, "get_current_datetime", timezone=zone, format="human")
    at = datetime.fromtimestamp(now["timestamp"] // 1000, zoneinfo.ZoneInfo(zone))
    assert now == {
        "datetime": f"{at:%A, %B} {at.day}, {at.year} at {int(f'{at:%I}')}:{at:%M:%S %p %Z}",
        "timezone": zone, "timestamp": now["timestamp"], "iso8601": at.isoformat(),
        "components": {"year": at.year, "month": at.month, "day": at.day, "hour": at.hour,
                       "minute": at.minute, "second": at.second, "dayOfWeek": f"{at:%A}".upper()}}


def test_every_hour_of_the_day_in_words(basics):
    for hours in range(-12, 12):
        now = answer(basics, "get_current_datetime", timezone=f"{hours:+}", format="human")
        at = datetime.fromisoformat(now["iso8601"])
        assert now["datetime"].endswith(f" at {int(f'{at:%I}')}:{at:%M:%S %p} UTC{at:%z}")


def test_a_conversion(basics):
    assert convert(basics, "Europe/Oslo", "23:30", "Asia/Kathmandu", "2027-07-04") == {
        "source": {"timezone": "Europe/Oslo", "datetime": "2027-07-04T23:30:00+02:00",
                   "day_of_week": "Sunday", "is_dst": True},
        "target": {"timezone": "Asia/Kathmandu", "datetime": "2027-07-05T03:15:00+05:45",
                   "day_of_week": "Monday", "is_dst": False},
        "time_difference": "+3.75h"}


@pytest.mark.parametrize("zone, offset, difference", [
    ("UTC", "+00:00", "+0.0h"), ("+05:30", "+05:30", "+5.5h"), ("UTC-3", "-03:00", "-3.0h"),
    ("GMT+2", "+02:00", "+2.0h"), ("-0330", "-03:30", "-3.5h"), ("UTC+5:45", "+05:45", "+5.75h"),
    ("+09", "+09:00", "+9.0h"), ("-00:20", "-00:20", "-0.33h"), ("+18:00", "+18:00", "+18.0h"),
    ("Etc/GMT+5", "-05:00", "-5.0h"), ("GMT", "+00:00", "+0.0h"), ("-00:00", "+00:00", "+0.0h")])
def test_offsets_count_eastward(basics, zone, offset, difference):
    converted = convert(basics, "UTC", "12:00:07", zone, "2027-01-15")
    assert converted["target"]["datetime"].endswith(":07" + offset)
    assert converted["time_difference"] == difference
    assert (datetime.fromisoformat(converted["target"]["datetime"])
            == datetime(2027, 1, 15, 12, 0, 7, tzinfo=timezone.utc))


@pytest.mark.parametrize("zone", ["+14:00", "-12:00"])
@pytest.mark.parametrize("date", [None, "", "null"])
def test_the_default_date_is_today_in_the_source_zone(basics, zone, date):
    def today():
        return str(datetime.now(timezone(timedelta(hours=int(zone[:3])))).date())
    before = today()
    assert convert(basics, zone, "9:05", "UTC", date)["source"]["datetime"] in {
        f"{day}T09:05:00{zone}" for day in (before, today())}


@pytest.mark.parametrize("zone, date, clock, change", [
    ("America/New_York", "2027-03-14", "02:30", "from 02:00 to 03:00."),
    ("Australia/Lord_Howe", "2027-10-03", "02:00", "from 02:00 to 02:30."),
    ("Pacific/Apia", "2011-12-30", "12:00", "from 00:00 on 2011-12-30 to 00:00 on 2011-12-31."),
    ("America/New_York", "2400-03-12", "02:59:59", "from 02:00 to 03:00.")])
def test_a_skipped_time_is_refused(basics, zone, date, clock, change):
    message = refusal(basics, zone, clock, "UTC", date)
    assert f"{clock} on {date} does not exist in {zone}" in message and change in message


def test_a_repeated_time_gives_both(basics):
    earlier = convert(basics, "America/New_York", "01:30", "UTC", "2027-11-07")
    later = earlier["alternative"]
    assert "occurs twice" in earlier["note"]
    assert [(one["source"]["datetime"], one["source"]["is_dst"], one["target"]["datetime"],
             one["time_difference"]) for one in (earlier, later)] == [
        ("2027-11-07T01:30:00-04:00", True, "2027-11-07T05:30:00+00:00", "+4.0h"),
        ("2027-11-07T01:30:00-05:00", False, "2027-11-07T06:30:00+00:00", "+5.0h")]


def test_malformed_times_and_dates_are_refused(basics):
    for clock in ["", "24:00", "12:60", "12:00:60", "12", "12:5", "1200", "2:30 PM", " 12:00",
                  "12:00Z", "12:00:00.5", "-1:00", "12.30", "１２:00"]:
        assert f"'{clock}' is not a time of day" in refusal(basics, "UTC", clock, "UTC")
    for date in ["2027-02-29", "2100-02-29", "2027-04-31", "2027-13-01", "2027-00-10", "2027-01-00",
                 "0000-01-01", "2027-1-5", "01/02/2027", "20270105", "2027-01-05T00:00"]:
        assert f"'{date}' is not a date" in refusal(basics, "UTC", "12:00", "UTC", date)


@pytest.mark.parametrize("date", ["0001-01-01", "1850-06-01", "1969-12-31", "2000-02-29",
                                  "2038-07-01", "9999-07-01"])
def test_far_dates(basics, date):
    expected = datetime.fromisoformat(date + "T23:59:59").replace(
        tzinfo=zoneinfo.ZoneInfo("America/New_York"))
    source = convert(basics, "America/New_York", "23:59:59", "UTC", date)["source"]
    assert (source["datetime"], source["day_of_week"]) == (expected.isoformat(), f"{expected:%A}")


def test_what_is_no_zone_is_never_read_as_utc(basics):
    for name in ["PDT", "Mars/Olympus", "Europe", "Europe/", "Europe//Oslo", "Europe/Oslo ", "",
                 "/etc/localtime", str(TZDATA / "Europe/Oslo"), "Europe/../Europe/Oslo", ":UTC",
                 "zone.tab", "leapseconds", "right/Europe/Oslo", "posixrules", "localtime", "ABC3",
                 "CET-1CEST,M3.5.0,M10.5.0/3", "+", "+19:00", "+18:01", "+5:3", "+530", "+05:60",
                 "UTC+5.5", "UTC+", "+05:30:00", "UTC +3", "+-3", "Factory"]:
        assert f"'{name}'" in refusal(basics, name, "12:00", "UTC")
        assert f"'{name}'" in refusal(basics, "UTC", "12:00", name)
    assert "'PDT'" in basics.error("get_current_datetime", timezone="PDT")
    assert len(basics.error("get_current_datetime", timezone="A" * 100000)) < 1000


@pytest.mark.parametrize("name, hint", [
    ("Europe/Olso", "Europe/Oslo"), ("oslo", "Europe/Oslo"), ("New York", "America/New_York"),
    ("Europe/Tokyo", "Asia/Tokyo"), ("asia/singapore", "Asia/Singapore"), ("utc", "UTC"),
    ("PDT", "America/Los_Angeles"), ("BST", "Europe/London"), ("Local", "local"),
    ("America/Argentina/Ushuia", "America/Argentina/Ushuaia"), ("cet", "CET"),
    ("Asia/Mumbai", "Asia/Kolkata"), ("AST", None), ("Nowhere/In_Particular", None)])
def test_near_names_are_suggested(basics, name, hint):
    message = basics.error("get_current_datetime", timezone=name)
    assert re.findall(r"Did you mean (.*)\?", message) == ([hint] if hint else [])


@pytest.mark.parametrize("setting, name, offset", [
    ("Europe/Oslo", "Europe/Oslo", "+02:00"), (":Asia/Tokyo", "Asia/Tokyo", "+09:00"),
    (str(Path(TZDATA / "Asia/Tokyo")), "local" if WINDOWS else "Asia/Tokyo", "+09:00"),
    pytest.param("", "UTC", "+00:00", marks=not_on_windows("an empty variable is unset")),
    ("CET-1CEST,M3.5.0,M10.5.0/3", "local", "+02:00"), ("<+0545>-5:45", "local", "+05:45"),
    ("UTC-3", "local", "+03:00")])
def test_local_follows_tz(serve, setting, name, offset):
    target = convert(serve_with(serve, TZ=setting), "EST", "12:00", "local", "2027-07-01")["target"]
    assert (target["timezone"], target["datetime"][-6:]) == (name, offset)


def test_local_is_named_by_its_link(serve, tmp_path):
    (tmp_path / "link").symlink_to(TZDATA / "Asia/Tokyo")
    shutil.copy(TZDATA / "Asia/Tokyo", tmp_path / "copy")
    for file, name in ("link", "Asia/Tokyo"), ("copy", "local"):
        server = serve_with(serve, TZ=f":{tmp_path / file}")
        now = answer(server, "get_current_datetime", timezone="local")
        assert (now["timezone"], now["iso8601"][-6:]) == (name, "+09:00")


def test_local_without_tz_is_the_systems_zone(serve, monkeypatch):
    monkeypatch.delenv("TZ", raising=False)
    if hasattr(time, "tzset"):
        time.tzset()
    now = answer(serve_with(serve), "get_current_datetime", timezone="local")
    at = datetime.fromtimestamp(now["timestamp"] // 1000, timezone.utc).astimezone()
    assert now["iso8601"] == at.isoformat()


@pytest.mark.parametrize("setting", ["PDT", "Europe/Olso", "/dev/null", "CET-1CEST,M3", "+05:30"])
def test_a_broken_tz_is_refused(serve, setting):
    message = serve_with(serve, TZ=setting).error("get_current_datetime", timezone="local")
    assert f"TZ setting '{setting}'" in message


def test_a_local_zone_with_leap_seconds_is_refused(serve):
    if not (TZDATA / "right/UTC").exists():
        pytest.skip("this tzdata has no zones with leap seconds")
    server = serve_with(serve, TZ="right/UTC")
    assert "leap seconds" in server.error("get_current_datetime", timezone="local")


def test_without_tzdata_offsets_still_work(serve, tmp_path):
    server = serve_with(serve, TZDIR=str(tmp_path))
    assert f"tzdata is missing from {tmp_path}" in refusal(server, "Europe/Oslo", "12:00", "UTC")
    assert convert(server, "UTC", "12:00", "+02:00")["time_difference"] == "+2.0h"


def test_a_damaged_zone_is_refused(serve, tmp_path):
    whole = (TZDATA / "Europe/Oslo").read_bytes()
    (tmp_path / "Whole").write_bytes(whole)
    server = serve_with(serve, TZDIR=str(tmp_path))
    for damaged in b"not a zone", whole[:4], whole[:100], whole[:len(whole) // 2]:
        (tmp_path / "Oslo").write_bytes(damaged)
        assert "'Oslo'" in refusal(server, "Oslo", "12:00", "UTC")
        assert "'Oslo'" in refusal(server, "Whole", "12:00", "Oslo")


def test_damage_anywhere_in_a_zone_gets_an_answer_or_a_refusal(serve, tmp_path):
    whole, dice = (TZDATA / "Europe/Oslo").read_bytes(), random.Random(1)
    server = serve_with(serve, TZDIR=str(tmp_path))
    for size in range(4, len(whole), 7):
        (tmp_path / "Oslo").write_bytes(whole[:size])
        assert "damaged" in refusal(server, "Oslo", "12:00", "UTC")
    outcomes = set()
    for _ in range(500):
        damaged = bytearray(whole)
        for _ in range(3):
            damaged[dice.randrange(-200, len(whole))] = dice.randrange(256)
        (tmp_path / "Oslo").write_bytes(damaged)
        date = f"{dice.randint(1850, 2100)}-03-28"
        result = server.call("convert_time", **conversion("Oslo", "02:30", "UTC", date))
        outcomes.add(bool(result.get("isError")))
    assert outcomes == {False, True}


def test_old_names_work_on_a_system_without_them(basics, serve, tmp_path):
    table = (TZDATA / "zone.tab").read_text().splitlines()
    present = {row.split()[2] for row in table if row[0] != "#"} | {"Etc/UTC", "Etc/GMT"}
    for name in present:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(TZDATA / name, tmp_path / name)
    server = serve_with(serve, TZDIR=str(tmp_path), TZ="US/Pacific")
    for name in zoneinfo.available_timezones() - present - {"localtime", "Factory"}:
        if not re.match(r"Etc/GMT[+-][1-9]", name):
            for date in "2027-01-15", "2027-07-15":
                words = "UTC", "12:00", name, date
                assert convert(server, *words) == convert(basics, *words)
    for name, offset in ("US/Eastern", "-04:00"), ("Asia/Calcutta", "+05:30"), ("local", "-07:00"):
        converted = convert(server, "UTC", "12:00", name, "2027-07-15")
        assert converted["target"]["datetime"].endswith(offset)
    assert "Did you mean US/Eastern?" in refusal(server, "us/eastern", "12:00", "UTC")


@pytest.mark.parametrize("rule", [
    "AAA3BBB", "AAA-10BBB,M10.1.0,M4.1.0/3", "AAA5BBB,J60,J300/1:30", "AAA5BBB4:30,59/0,300",
    "<-02>2<-01>,M3.5.0/-1,M10.5.0/0", "AAA-2BBB,M3.4.4/50,M10.4.4/50",
    "IST-1GMT0,M10.5.0,M3.5.0/1"])
def test_a_rule_in_tz_agrees_with_libc(serve, monkeypatch, rule):
    instants = range(1798761600, 1798761600 + 2 * 366 * 86400, 86400 - 1800)  # 2027 and 2028
    with monkeypatch.context() as patch:
        patch.setenv("TZ", rule if "," in rule else rule + ",M3.2.0,M11.1.0")
        time.tzset()
        expected = [time.strftime("%FT%T", time.localtime(instant)) for instant in instants]
    time.tzset()
    calls = [conversion("UTC", str(at.time()), "local", str(at.date()))
             for at in map(reading_of, instants)]
    assert [result["structuredContent"]["target"]["datetime"][:19]
            for result in results(serve_with(serve, TZ=rule), "convert_time", calls)] == expected


def test_the_calendar_agrees_with_python(basics):
    dice = random.Random(1)
    days = [datetime(dice.randint(2, 9999), 1, 1) + timedelta(dice.choice([0, -1, 59, 60, 200]))
            for _ in range(2000)]
    calls = [conversion("UTC", "00:30", "-01:00", str(day.date())) for day in days]
    for day, result in zip(days, results(basics, "convert_time", calls)):
        target, before = result["structuredContent"]["target"], day - timedelta(1)
        assert (target["datetime"][:10], target["day_of_week"]) == (
            str(before.date()), f"{before:%A}")


@pytest.mark.parametrize("blank", ["", "null", None])
def test_a_blank_zone_is_utc(basics, blank):
    assert answer(basics, "get_current_datetime", timezone=blank)["timezone"] == "UTC"


def state_at(zone, instant):
    at = datetime.fromtimestamp(instant, zone)
    return int(at.utcoffset().total_seconds()), bool(at.dst())


def transitions(zone):
    """Each instant from 1970 through 2060 at which the zone changes. No two are within 6 days."""
    step = 6 * 86400
    state = state_at(zone, 0)
    for start in range(0, int(datetime(2061, 1, 1, tzinfo=timezone.utc).timestamp()), step):
        low, high = start, start + step
        if (next_state := state_at(zone, high)) != state:
            while high - low > 1:
                middle = (low + high) // 2
                low, high = (middle, high) if state_at(zone, middle) == state else (low, middle)
            yield high
            state = next_state


def reading_of(seconds):
    return datetime(1970, 1, 1) + timedelta(seconds=seconds)


def cases_around(name, zone, instant):
    """Conversions into and out of the zone, each with the instants that it must give."""
    before, after = state_at(zone, instant - 1)[0], state_at(zone, instant)[0]
    for at in instant - 1, instant:
        yield "UTC", reading_of(at), name, [at]
    low, high = sorted((instant + before, instant + after))
    for reading in {low - 1, low, high - 1, high}:
        yield name, reading_of(reading), "UTC", sorted(
            {reading - offset for offset in (before, after)
             if state_at(zone, reading - offset)[0] == offset})


def test_every_zone_agrees_with_zoneinfo(serve):
    server = serve("--tools", "basics")
    names = sorted(zoneinfo.available_timezones() - {"localtime", "Factory"})
    assert len(names) > 400
    seen, checked = set(), 0
    for name in names:
        zone = zoneinfo.ZoneInfo(name)
        rules = (TZDATA / name).read_bytes()
        instants = [0, 2000000000] + ([] if rules in seen else list(transitions(zone)))
        seen.add(rules)
        cases = [case for instant in instants for case in cases_around(name, zone, instant)]
        calls = [conversion(source, str(reading.time()), target, str(reading.date()))
                 for source, reading, target, _ in cases]
        for (source, *_, expected), call, result in zip(
                cases, calls, results(server, "convert_time", calls)):
            if not expected:
                assert result["isError"] and "does not exist" in text_of(result), call
                continue
            first = result["structuredContent"]
            sides = [one["source" if source == name else "target"]
                     for one in (first, first.get("alternative")) if one]
            moments = [datetime.fromtimestamp(instant, zone) for instant in expected]
            assert ([(side["datetime"], side["is_dst"]) for side in sides]
                    == [(at.isoformat(), bool(at.dst())) for at in moments]), call
        checked += len(instants)
    assert checked > 20000
