"""Names from a trace stay text in the terminal, in spreadsheets and in SVG."""
import csv
import re
from xml.etree import ElementTree

from hostile import NAMES, Hostile


class Names(Hostile):
    def test_the_terminal_gets_no_control_character(self):
        explained = self.berth("explain", "run", NAMES[3] + "58")
        self.assertIn(r"\x1b[2J", explained.stdout)
        unknown = self.berth("rules", "jobs.csv", "--keyword", "nothing", status=2)
        for done in [*self.printed.values(), explained, unknown]:
            self.assertNotRegex(done.stdout + done.stderr, "[\x00-\x09\x0b-\x1f\x7f-\x9f]")

    def test_no_cell_is_a_formula(self):
        guarded = 0
        for table in self.folder.glob("*/**/*.csv"):
            with open(table, newline="") as file:
                for cell in (cell for row in csv.reader(file) for cell in row):
                    guarded += cell.startswith("'=")
                    if not re.fullmatch(r"-[\d.e+-]+", cell):
                        self.assertNotRegex(cell, r"^[=+@\t\r-]", table)
        self.assertGreater(guarded, 0)

    def test_figures_are_well_formed_and_hold_no_script(self):
        figures = list(self.folder.glob("*/figures/*.svg"))
        self.assertGreater(len(figures), 10)
        for figure in figures:
            for element in ElementTree.parse(figure).iter():
                self.assertNotRegex(element.tag, "script|img", figure)
                self.assertFalse([name for name in element.attrib if name.startswith("on")], figure)
