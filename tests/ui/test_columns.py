async def test_a_table_shows_its_class_its_baseline_and_its_columns(explore, write):
    rows = (f"{size},{colour},{'[b]ig' if size > 4 else 'small'}\n" for size in range(10) for colour in "rgbrgb")
    async with explore(write("fruit.csv", "size,[/x],kind\n" + "".join(rows)), size=(80, 24)) as user:
        await user.sees("The class is 'kind'", "majority 0.5", "held out", "[/x]")
        await user.press("space")
        await user.sees("size ≤ 4", "size > 4")
        await user.press("I")
        await user.sees("Columns", "the rules rely on it", "Alone", "majority baseline is 50.0%")


async def test_dates_are_left_out_and_the_screen_points_to_the_columns(explore, write):
    rows = "".join(f"2024-{row % 4 + 1:02}-{row % 25 + 1:02},{row % 7},{row % 7 > 3}\n" for row in range(200))
    async with explore(write("visits.csv", "day,dose,final diagnosis\n" + rows), size=(80, 24)) as user:
        await user.sees("'day'", "as dates", "I columns")
