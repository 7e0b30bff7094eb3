"""The races between whole systems, in words."""

from lcs_tui.core.events import Events
from lcs_tui.core.views import Notice, count, figure
from lcs_tui.learners.holland.races import CROWNED, ENTERED, GENES, STARTED, TIMED, Races
from lcs_tui.learners.holland.state import HollandSettings


def explain_race(events: Events) -> str:
    """Nothing, unless the races have just started or a heat has ended."""
    told = "".join(f"{each['racers']:.0f} systems will race, each from no rules." for each in events.of(STARTED).all())
    for timed in events.of(TIMED).all():
        told = f"Racer {timed['racer']:.0f} {'solves it' if timed['solved'] else 'gives up'} after "
        told += count(timed["cycles"], "cycle")
        told += f", which count as {figure(timed['time'])}" * (timed["time"] != timed["cycles"]) + "."
        if not len(events.of(CROWNED)):
            return f"{told} The next heat starts with no rules."
        best, children = events.of(CROWNED).last(), events.of(ENTERED).all()
        told += (
            f" Racer {best['racer']:.0f} leads generation {best['generation']:.0f}, with a mean of "
            f"{figure(best['time'])} over {count(best['heats'], 'heat')}."
        )
        for child in children[:1]:
            told += (
                f" Of {len(children)} new racers, {child['racer']:.0f} is bred from {child['mother']:.0f} and "
                f"{child['father']:.0f} with {count(child['mutations'], 'mutation')}."
            )
    return told


def race_notices(races: Races, settings: HollandSettings, messages: list[Notice]) -> list[Notice]:
    """The board's `messages`, between the state of the race and the standings."""
    track = races.track
    if not track.racers:
        return messages
    racing, standings = track.generation < settings.generations, []
    for place, row in enumerate(races.order[: track.racers].tolist()):
        racer = races.racers[row]
        mean = f"{figure(racer.time / racer.heats)} cycles" if racer.heats else "untimed"
        role = "winning" if racing and place == track.place else "plain"
        standings.append(Notice(f"racer {racer.number}", mean, count(racer.heats, "heat"), role))
    running = races.order[track.place]
    values = (levels[gene] for levels, gene in zip(races.levels, races.genes[running], strict=True))
    genes = [Notice(" ", f"{name} {figure(value)}") for name, value in zip(GENES, values, strict=True)]
    heading = f"generation {track.generation + 1} of {settings.generations}" if racing else "the races are over"
    finished = "the champion runs on" if track.over else "runs on"
    progress = f"heat {track.heat + 1}, cycle {track.cycles}" if racing else finished
    return [
        Notice("", heading + f" · best {figure(track.record)}" * bool(track.generation)),
        Notice(standings[track.place].source, progress, role="strong"),
        *messages,
        Notice("", f"settings of {standings[track.place].source}"),
        *genes,
        Notice("", "mean times"),
        *standings,
    ]
