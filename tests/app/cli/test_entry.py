"""No mishap around a command ends in a traceback."""

import signal
import subprocess
from pathlib import Path

import pytest

from tests.support.servers import WARROOM, environment

INTERRUPT_AN_IMPORT = """
import signal, sys

def interrupt(event, arguments):
    if event == "import" and arguments[0] == {module!r}:
        signal.raise_signal(signal.SIGINT)

sys.addaudithook(interrupt)
"""


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs Linux")
@pytest.mark.parametrize(
    "command", ["--version", "play --seed 1", "find --seed 1 --games 9 --format parquet"]
)
def test_a_full_standard_output_is_one_line_of_error(command):
    with Path("/dev/full").open("w") as full:
        run = subprocess.run(
            [WARROOM, *command.split()], stdout=full, stderr=subprocess.PIPE, env=environment(), text=True
        )
    assert (run.returncode, run.stderr) == (1, "Error: [Errno 28] No space left on device\n")


@pytest.mark.parametrize("module", ["typer", "numpy._core._multiarray_umath"])
def test_ctrl_c_during_an_import_exits_in_silence(tmp_path, module):
    (tmp_path / "sitecustomize.py").write_text(INTERRUPT_AN_IMPORT.format(module=module))
    variables = environment() | {"PYTHONPATH": str(tmp_path)}
    run = subprocess.run([WARROOM, "play"], env=variables, capture_output=True, text=True)
    assert (run.returncode, run.stdout, run.stderr) == (130, "", "")


def test_ctrl_c_stops_the_service_in_good_order(start_server):
    server = start_server()
    server.stop(signal.SIGINT)
    assert server.process.returncode == 130
    assert "shutdown complete" in server.log
    assert "Traceback" not in server.log
