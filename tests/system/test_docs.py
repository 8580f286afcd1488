"""Runs the commands that the manual shows, and follows its links.

Each page has a folder of its own. A YAML block that begins with `# NAME.yaml` is saved there, and each `sh` block, and
each line after `$ `, is run there in order.
"""
import os
import re
import shutil

from harness import BUILD, SOURCE, Scratch, synthetic_sacct_log

PAGES = [SOURCE / "README.md", SOURCE / "CHANGELOG.md", *sorted(SOURCE.glob("docs/**/*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.M | re.S)

# These build or test berth, as CI does itself; or they need root, a cluster or the network.
NOT_RUN = re.compile(r"(\w+=\S+ )*(scripts/|cmake --(build --)?preset|sudo |sbatch |kubectl |conda )")

# The same commands at a size that a test can bear.
SMALLER = {"mpirun -n 64": "mpirun -n 2", "max_success=20000": "max_success=20", " --all\n": "\n",
           "pai --seed 1 --scale 1 ": "pai --seed 1 --scale 0.01 ", "berth sweep atc23": "berth sweep atc23 --seed 42"}
NEEDS_REAL_DATA = re.compile("dlrm-v2025|openb-v2023|atc23|sc21|run dlrm|plan dlrm|BERTH_DATA")


def script_of(page):
    script = ""
    for language, text in BLOCK.findall(page.read_text()):
        if named := re.match(r"# (\S+\.yaml)\n", text):
            script += f"cat > {named[1]} <<'END'\n{text}END\n"
        elif language == "sh":
            script += "".join(line for line in text.splitlines(keepends=True) if not NOT_RUN.match(line))
        else:
            script += "".join(re.findall(r"^\$ (.*\n)", text, re.M))
    for large, small in SMALLER.items():
        script = script.replace(large, small)
    # A failure before && would not stop the script.
    return script.replace(" && ", "\n")


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text()), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


class Docs(Scratch):
    def run_page(self, page):
        script = script_of(page)
        if NEEDS_REAL_DATA.search(script) and not os.environ.get("BERTH_DATA"):
            self.skipTest("BERTH_DATA is unset")
        if "mpirun" in script and not (shutil.which("mpirun") and (BUILD / "libberth-mpi.so").exists()):
            self.skipTest("berth is built without MPI")
        (self.folder / "build").symlink_to(BUILD)
        shutil.copytree(SOURCE / "examples", self.folder / "examples", ignore=shutil.ignore_patterns("build"))
        self.write("sacct.log", synthetic_sacct_log())
        self.write("jobs.csv", "job,submit,duration,gpu,gpu_util\na,0,3600,1,20\n")
        self.environment |= {
            "PATH": f"{BUILD}:{os.environ['PATH']}", "HOME": str(self.folder),
            "BERTH_MIRROR": "nowhere:",  # a download fails at once, and reaches no host
            "OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
            "OMPI_MCA_rmaps_base_oversubscribe": "1"}
        self.call("bash", "-euxc", script)

    def test_links_lead_somewhere(self):
        for page in PAGES:
            for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
                with self.subTest(page=page.name, link=f"{path}#{anchor}"):
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    self.assertTrue(not anchor or anchor in anchors_of(target))

    def test_commands_in_the_text_name_bundled_scenarios_that_run(self):
        commands = {command for page in PAGES
                    for command in re.findall(r"`berth ((?:run|sweep|plan) [a-z][\w-]*)`", page.read_text())}
        self.assertGreater(len(commands), 3)
        for command in sorted(commands):
            if not NEEDS_REAL_DATA.search(command):  # the blocks have those
                self.berth(*command.split())


for shown in PAGES:
    if script_of(shown):
        setattr(Docs, f"test_page_{shown.stem}", lambda self, page=shown: self.run_page(page))
