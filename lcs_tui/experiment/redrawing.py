"""A new map in the middle of a run. The learner stays as it is, and the trial under way starts again."""

from lcs_tui.core.errors import InputError
from lcs_tui.experiment.machine import Machine


def redraw(machine: Machine, text: str) -> None:
    # Within a cycle, the learner would be paid in one world for what it chose in another.
    if machine.clock.phase or machine.waiting:
        raise InputError("the world can be redrawn only between two cycles")
    old, new, settings, run = machine.setup, machine.setup.redrawn(text), machine.settings, machine.run
    # A limit that suited the old map may make the new one hopeless, so what the user has not set follows the map.
    settings |= {
        name: new.defaults[name] for name in new.world.settings.declared() if settings[name] == old.defaults[name]
    }
    machine.enter(new)
    machine.configure(settings)
    # The driver starts a trial for a run that has not begun.
    last_seen, steps = run.port.situation.copy(), int(run.clock.steps)
    run.clock.steps, run.port.signals.new_trial = 0, False
    machine.drive(steps=0)
    run.clock.steps = steps
    if steps:
        run.port.situation[:] = last_seen  # the last cycle is still on show
    desk = run.teacher.desk
    desk.taken, desk.world_ended = desk.settled, False
