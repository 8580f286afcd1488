"""Presses Tab in a real Bash."""
import os
import pty
import subprocess

from harness import BUILD, Scratch

# Ctrl-T writes the line down and clears it.
STARTUP = r"""
source <(berth completion)
bind -x '"\C-t": echo "$READLINE_LINE" >> lines; READLINE_LINE='
"""

CASES = {
    "berth sw": "berth sweep ",
    "berth run --no": "berth run --no-report ",
    "berth rules x --min-s": "berth rules x --min-support ",
    "berth run demo-s": "berth run demo-sweep ",
    "berth run --seed 1 my-": "berth run --seed 1 my-fleet.yaml ",
    "berth run demo my-": "berth run demo my-",
    "berth explain earl": "berth explain earlier/",
    "berth fetch openb": "berth fetch openb-v2023 ",
    "berth analyze --format sac": "berth analyze --format sacct ",
    "berth run --backend sc": "berth run --backend scalar ",
    "berth run --set sch": "berth run --set scheduler.",
    "berth run --set scheduler.bl": "berth run --set scheduler.blocking=",
    "berth run --set scheduler.placement=hea": "berth run --set scheduler.placement=headroom ",
    "berth run --set workload.trace=my-": "berth run --set workload.trace=my-fleet.yaml ",
}


class Completion(Scratch):
    def test_tab_completes_each_kind_of_word(self):
        self.write("my-fleet.yaml", "")
        self.write("earlier/jobs.csv", "")
        startup = self.write("startup", STARTUP)
        keyboard, terminal = pty.openpty()
        self.addCleanup(os.close, keyboard)
        environment = {"PATH": f"{BUILD}:{os.environ['PATH']}", "TERM": "xterm", "HOME": str(self.folder)}
        with subprocess.Popen(["bash", "--rcfile", startup, "-i"], cwd=self.folder, env=environment, stdin=terminal,
                              stdout=terminal, stderr=terminal, start_new_session=True) as bash:
            os.close(terminal)
            shown = b""
            while b"\x1b[?2004h" not in shown:  # readline has taken the terminal
                shown += os.read(keyboard, 1000)
            os.write(keyboard, ("".join(f"{line}\t\x14" for line in CASES) + "exit\n").encode())
            bash.wait(timeout=120)
        self.assertEqual((self.folder / "lines").read_text().splitlines(), list(CASES.values()))
