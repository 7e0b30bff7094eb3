import csv
import io
import json
import signal
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from lcs_tui import Experiment
from lcs_tui.cli import main
from lcs_tui.formats.kinds import FILE_KINDS


@pytest.fixture
def lcs(capsys):
    def lcs(command):
        status = main(command.split())
        printed = capsys.readouterr()
        assert status == 0, printed.err
        return printed.out

    return lcs


def test_the_help_lists_every_kind_of_file(lcs):
    assert f"--as KIND {', '.join(FILE_KINDS[:-1])} or {FILE_KINDS[-1]}." in " ".join(lcs("run --help").split())


def test_list(lcs):
    library = json.loads(lcs("list --json"))
    assert {"world", "learners", "about"} == set(library[0])
    assert {entry["world"]: entry["learners"][0] for entry in library}.items() >= {
        "path": "tracker",
        "mux-20": "xcs",
    }.items()
    assert "Kermit" in lcs("list")


def test_help_and_list_do_not_import_the_engine():
    program = (
        "import sys; from lcs_tui.cli import main; main(['list']); main(['--help']); sys.exit('numpy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program], check=False, capture_output=True).returncode == 0


@pytest.mark.parametrize(
    ("options", "running"),
    [("", ""), ("--preset textbook", " · textbook"), ("--set breeding=off", " · custom · no breeding")],
)
def test_run_names_the_preset_and_what_is_off(lcs, options, running):
    assert lcs(f"run mux-6 --trials 0 {options}").startswith(f"mux-6 · xcs · seed 1{running}\n")


def test_run_reports_what_the_api_does(lcs):
    report = json.loads(lcs("run mux-6 --json --seed 4 --trials 300 --preset textbook --set beta=0.1"))
    experiment = Experiment.open("mux-6", seed=4, preset="textbook", settings={"beta": 0.1})
    experiment.train(300)
    assert report | {"seconds": 0} == experiment.report() | {"seconds": 0}
    assert (
        " ".join(report)
        == "world learner seed trials cycles rules score unit optimum solved settings version seconds state figures"
    )


def test_until_solved_and_the_curve(lcs):
    report = json.loads(lcs("run maze4 --json --until-solved --curve c.csv"))
    rows = list(csv.DictReader(io.StringIO(Path("c.csv").read_text())))
    assert report["solved"]
    assert list(rows[0]) == ["trial", "cycle", "score", "training", "reward", "error", "rules", "generality"]
    assert (int(rows[-1]["trial"]), float(rows[-1]["score"])) == (report["trials"], report["score"])
    assert float(rows[0]["score"]) > 5 * report["score"]


@pytest.mark.parametrize("options", ["door --trials 3", "mux-6 --until-solved"])
def test_tracing_prints_every_phase_and_changes_nothing(lcs, options):
    assert "cycle 1 match " in lcs(f"run {options} --trace --trials 2")
    assert (
        json.loads(lcs(f"run {options} --trace --json"))["state"] == json.loads(lcs(f"run {options} --json"))["state"]
    )


def test_save_resume_rules_and_predict(lcs, write):
    lcs("run mux-6 --trials 2000 --save a.lcs")
    resumed = json.loads(lcs("run a.lcs --trials 3000 --json --save a.lcs"))
    assert resumed["state"] == json.loads(lcs("run mux-6 --trials 5000 --json"))["state"]
    write("a.rules", lcs("rules a.lcs"))
    lcs("run mux-6 --rules a.rules --trials 0 --save b.lcs")
    write("in.txt", "\ufeffsituation\r\n001000\r\n\r\n1,1,1,1,1,0\r\n")
    assert lcs("predict a.lcs in.txt") == lcs("predict b.lcs in.txt") == "1\n0\n"
    assert lcs("rules a.lcs --csv").startswith("id,condition,action,words,origin")


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("run maez4", "unknown world 'maez4'; did you mean 'maze4'?"),
        ("forg", "did you mean 'frog'?"),
        ("run frog --learner holand", "did you mean 'holland'?"),
        ("run mux-6 --preset txtbook", "did you mean 'textbook'?"),
        ("run mux-6 --set beta", "--set takes NAME=VALUE"),
        ("run mux-6 --set beta=2", "learning_rate must be a number from 0 to 1, not '2'"),
        ("run mux-6 --seed -1", "the seed must be"),
        ("run mux-6 --trials many", "'many' is not a valid integer"),
        ("run mux-6 --trails 3", "--trials"),
        ("run gone.maze", "gone.maze: no such file"),
        ("run mux-6 --rules bad.txt", "bad.txt: line 1: "),
        ("run mux-6 --save no/folder.lcs", "there is no folder"),
        ("run ok.maze --curve ok.maze", "would destroy"),
        ("run mux-6 --save ok.maze", "not a save, so it will not be replaced"),
        ("rnu mux-6", "did you mean 'run'?"),
        ("run mux-4108 --set N=200000", "population can be at most"),
        ("predict bad.txt", "this is not a save"),
        ("frog", "needs a terminal"),
    ],
)
def test_a_mistake_is_one_line_and_status_2(capsys, write, command, message):
    write("bad.txt", "01\x1b[2J -> 1")
    write("ok.maze", ".F")
    assert main(command.split()) == 2
    printed = capsys.readouterr()
    assert message in printed.err
    assert printed.err[:-1].isprintable()
    assert not printed.out


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_ctrl_c_stops_reports_and_saves():
    command = [
        sys.executable,
        "-m",
        "lcs_tui",
        "run",
        "door",
        "--trials",
        "1000000000",
        "--trace",
        "--json",
        "--save",
        "s.lcs",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr.readline().startswith("cycle 1")
        process.send_signal(signal.SIGINT)
        out, err = process.communicate(timeout=120)
    assert process.returncode == 130
    assert "interrupted" in err
    assert Experiment.open("s.lcs").state_hash() == json.loads(out)["state"]


def teacher(*options):
    command = [sys.executable, "-m", "lcs_tui", "run", *options, "--teacher"]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def test_any_program_can_teach_over_a_pipe():
    with teacher("match-8", "--json") as process:
        for _ in range(20):
            _, answer = process.stdout.readline().split()
            print(12.5 * answer.count("1"), file=process.stdin, flush=True)
        out, _ = process.communicate()
    report = json.loads(out.splitlines()[-1])
    assert (answer, report["score"], report["solved"], process.returncode) == ("11111111", 1, True, 0)


def test_a_bad_grade_is_named_and_the_earlier_ones_are_kept(capsys):
    with teacher("match-8", "--save", "t.lcs") as process:
        process.stdin.reconfigure(newline="")  # or Windows would change the line ends
        _, err = process.communicate("50\r\n\n75% ++--....\rskip\ngood\n25\n")
    assert process.returncode == 2
    assert "line 5: a grade must be a number from 0 to 100, not 'good'; the earlier grades are kept in t.lcs" in err
    assert Experiment.open("t.lcs").grades() == [50, 75]
    assert main(["run", "t.lcs"]) == 2
    assert "--teacher" in capsys.readouterr().err


def test_a_save_replaces_a_save_of_any_name_but_no_other_zip(lcs, capsys):
    lcs("run mux-6 --trials 1 --save run.bak")
    lcs("run mux-6 --trials 2 --save run.bak")
    assert Experiment.open("run.bak", kind="save").trials == 2
    with zipfile.ZipFile("results.xlsx", "w") as workbook:
        workbook.writestr("[Content_Types].xml", "<Types/>")
    before = Path("results.xlsx").read_bytes()
    assert main(["run", "mux-6", "--trials", "1", "--save", "results.xlsx"]) == 2
    assert "not a save" in capsys.readouterr().err
    assert Path("results.xlsx").read_bytes() == before


def test_a_save_in_a_read_only_folder_is_refused_before_training(write, capsys, monkeypatch):
    write("run.lcs", "")
    monkeypatch.setattr("os.access", lambda path, mode: not Path(path).is_dir())  # chmod does not hold root back
    assert main(["run", "mux-6", "--trials", "1", "--save", "run.lcs"]) == 2
    assert capsys.readouterr().err == "lcs: run.lcs: permission denied\n"
