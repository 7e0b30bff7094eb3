from lcs_tui import Experiment
from lcs_tui.ui.screens.dialog import Choice


async def test_a_table_shows_its_class_its_baseline_and_its_columns(explore, write):
    rows = (f"{size},{colour},{'[b]ig' if size > 4 else 'small'}\n" for size in range(10) for colour in "rgbrgb")
    async with explore(write("fruit.csv", "size,[/x],kind\n" + "".join(rows)), size=(80, 24)) as user:
        await user.sees("The class is 'kind'", "majority 0.5", "held out", "[/x]")
        await user.press("space")
        await user.sees("size ≤ 4", "size > 4")
        await user.press("I")
        await user.sees("Columns", "the rules rely on it", "Alone", "majority baseline is 50.0%")


async def test_a_file_with_two_readings_leads_to_the_form(explore, write):
    path = write("prices.csv", "price;[b]ward;kind\n" + "899;1;cheap\n1.299;2;fair\n2.499;3;dear\n" * 8)
    async with explore("door", size=(80, 24)) as user:
        await user.sees("door")

        async def choose(screen):
            del user.explorer.dialogs.show
            return Choice(str(path), "")

        user.explorer.dialogs.show = choose
        await user.press("o")
        await user.sees("How prices.csv is read", "separated by semicolons", "1299", "899 · 1.299 · 2.499", "[b]ward")
        await user.press("enter")
        await user.sees("1299")
        await user.press("space", "space", "down", "down", "space", "enter")
        await user.sees("The class is 'kind'")
        world = user.explorer.engine.setup.world
        assert (world.facts()["columns"], world.columns[0].cuts[-1] > 1299) == (
            {"price": "number", "[b]ward": "category"},
            True,
        )


async def test_the_form_picks_the_class_and_only_shows_a_save(explore, write):
    path = write("a.csv", "id,size,colour,kind\n" + "".join(f"{n},{n % 9},{'rg'[n % 2]},{n % 3}\n" for n in range(30)))
    async with explore(path) as user:
        await user.sees("The class is 'kind'")
        await user.press("A")
        await user.sees("How a.csv is read", "id            ignore", "kind          target")
        await user.press("down", "down", "down", "c", "enter")
        await user.sees("The class is 'colour'")
        await user.explorer.engine.ask(lambda experiment: experiment.save("a.lcs"))
    async with explore("a.lcs") as user:
        await user.sees("class: colour")
        await user.press("A", "down", "space")
        await user.sees("size          number", "left out as a row id", "open the table's own file")


async def test_a_smaller_size_is_picked_from_the_scores(explore, write):
    rows = "".join(f"{n % 40},{n % 7},{'abcd'[n % 40 // 10]}\n" for n in range(400))
    experiment = Experiment.open(write("bands.csv", "size,day,kind\n" + rows))
    experiment.train()
    experiment.save("bands.lcs")
    async with explore("bands.lcs") as user:
        await user.press("Z")
        await user.sees("Score against the number of rules", "at most", "best")
        await user.press("down", "down", "enter")
        await user.sees(f"Rules {experiment.sizes()[1].rules}")
        assert len(user.experiment.rules()) <= user.experiment.settings["population"] < len(experiment.rules())
