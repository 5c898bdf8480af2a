import crossfoot


def test_a_year_that_is_looked_up_takes_no_comma():
    table = crossfoot.read(
        b"Club,Members,Founded\nRovers,5210,2010\nUnited,310,1987\nCity,45,1990\n"
    )
    shown = [crossfoot.execute(f"lookup(T1!{cell})", table).display for cell in ("C2", "B2")]
    assert shown == ["2010", "5,210"]
