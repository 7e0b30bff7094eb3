"""`lcs check`: what is wrong with a Python world or, if nothing is, how a learner will see it."""

from lcs_tui.core.errors import InputError
from lcs_tui.core.settings import show
from lcs_tui.core.views import count, figure
from lcs_tui.formats.kinds import file_kind
from lcs_tui.formats.programs import open_program
from lcs_tui.worlds.external.outline import Outline


def check_world(source: str) -> str:
    if file_kind(source) != "python":
        raise InputError(f"{source}: check takes a Python world (.py) or gym:ID; any other is checked as it opens")
    spec = open_program(source)
    outline, vocabulary = Outline.from_data(spec.parameters["outline"]), spec.world.interface.vocabulary
    length = f"up to {count(outline.max_steps, 'step')}" if outline.max_steps > 1 else "one step"
    outcomes = "can turn out in different ways" if outline.noisy else "always turned out the same"
    advised = {learner: spec.advice[learner]["settings"].items() for learner in spec.learners}
    rows = [
        *(
            (sense.name, ", ".join(sense.labels) or "cut at " + ", ".join(f"{cut:.12g}" for cut in sense.cuts))
            for sense in outline.senses
        ),
        ("actions", vocabulary.list_actions()),
        ("trials", f"{length}; an action in a situation {outcomes}"),
        ("chance", f"{figure(outline.chance)} a trial; the largest reward or penalty is taken as {outline.reward:.6g}"),
        ("solved", spec.world.standard({}).text),
        *(
            (learner, ", ".join(f"{name}={show(value)}" for name, value in settings) or "its usual settings")
            for learner, settings in advised.items()
        ),
    ]
    width = max(len(name) for name, _ in rows)
    lines = [f"{outline.title} is sound: it repeats itself, and a situation is {count(vocabulary.bits, 'bit')}."]
    lines += [f"  {name:<{width}}  {text}" for name, text in rows]
    if spec.default_learner == "ls1":
        lines.append("It opens with ls1, which finds thresholds of its own. The cuts are for the other learners.")
    if outline.flat:
        lines.append("Every trial of random play earned the same, so there may be nothing to learn from.")
    if outline.penalties:
        lines.append("It has penalties. xcs and holland learn from those; zcs does not, for its strength stops at 0.")
    return "\n".join(lines)
