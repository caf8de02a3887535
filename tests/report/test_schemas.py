"""Validates the sample reports against their schemas, and reads them back with real parsers.

Usage: test_schemas.py SAMPLES_FOLDER SARIF_SCHEMA JUNIT_SCHEMA
"""

import json
import subprocess
import sys
import unittest
from pathlib import Path
from typing import Any
from urllib.parse import unquote_to_bytes
from xml.etree import ElementTree

SAMPLES, SARIF_SCHEMA, JUNIT_SCHEMA = map(Path, sys.argv[1:])
NAMES = ["everything", "unchecked", "cut_off", "clean"]
HOSTILE_BYTES = b'\x1b[2J\n<a b="c">&]]>{0}\\\xff\xc2\x9b\xe2\x80\xae\xef\xbf\xbf\xc3\xa9'
HOSTILE_SHOWN = r'\x1B[2J\x0A<a b="c">&]]>{0}\\xFF\u009B\u202E\uFFFF' + "é"


def sarif(name: str) -> Any:
    return json.loads((SAMPLES / f"{name}.sarif").read_text(encoding="utf-8"))


def junit(name: str) -> Any:
    return ElementTree.parse(SAMPLES / f"{name}.xml").find("testsuite")


class Sarif(unittest.TestCase):
    def test_follows_the_schema(self) -> None:
        files = [f"--instance={SAMPLES / name}.sarif" for name in NAMES]
        subprocess.run([sys.executable, "-m", "jsonschema", *files, SARIF_SCHEMA], check=True)

    def test_every_rule_is_used_and_indexed(self) -> None:
        run = sarif("everything")["runs"][0]
        rules = [rule["id"] for rule in run["tool"]["driver"]["rules"]]
        self.assertEqual({(r["ruleIndex"], r["ruleId"]) for r in run["results"]}, set(enumerate(rules)))

    def test_names_come_back_as_text(self) -> None:
        results = sarif("everything")["runs"][0]["results"]
        [location] = [
            location
            for result in results
            for location in result.get("locations", [])
            if location.get("logicalLocations") == [{"kind": "function", "fullyQualifiedName": HOSTILE_SHOWN}]
        ]
        uri = location["physicalLocation"]["artifactLocation"]["uri"]
        self.assertRegex(uri, r"^file:///[\w%./~-]+$")
        self.assertEqual(unquote_to_bytes(uri), b"file:///src/" + HOSTILE_BYTES.replace(b"\\", b"/"))

    def test_a_run_that_checked_nothing_did_not_succeed(self) -> None:
        succeeded = [sarif(name)["runs"][0]["invocations"][0]["executionSuccessful"] for name in NAMES]
        self.assertEqual(succeeded, [name != "unchecked" for name in NAMES])


class Junit(unittest.TestCase):
    def test_follows_the_schema(self) -> None:
        files = [SAMPLES / f"{name}.xml" for name in NAMES]
        subprocess.run(["xmllint", "--noout", "--nonet", "--schema", JUNIT_SCHEMA, *files], check=True)

    def test_totals_agree_with_the_tests(self) -> None:
        counted = {"tests": "testcase", "failures": "*/failure", "errors": "*/error", "skipped": "*/skipped"}
        for suite in map(junit, NAMES):
            for total, path in counted.items():
                self.assertEqual(int(suite.get(total)), len(suite.findall(path)))

    def test_only_a_clean_run_passes(self) -> None:
        verdicts = [{element.tag for element in junit(name).findall("testcase/*")} for name in NAMES]
        self.assertEqual(verdicts, [{"failure"}, {"error"}, {"skipped"}, set()])

    def test_names_are_distinct_and_come_back_as_text(self) -> None:
        tests = junit("everything").findall("testcase")
        by_name = {test.get("name"): test for test in tests}
        self.assertEqual(len(by_name), len(tests))
        self.assertIn(f"#0 {HOSTILE_SHOWN} /src/{HOSTILE_SHOWN}:1 ", by_name[f"direct-leak in {HOSTILE_SHOWN}"][0].text)


unittest.main(argv=sys.argv[:1])
