#!/usr/bin/env python3
"""Draws tiles.png, shapes.png and folk.png beside this file. Needs Pillow."""

import random
from pathlib import Path

from PIL import Image, ImageDraw

SIDE = 12
LAST = SIDE - 1
GRASS = "#5f9a4b"


def ground(base: str, flecks: list[str], count: int, seed: int) -> Image.Image:
    tile = Image.new("RGBA", (SIDE, SIDE), base)
    dice = random.Random(seed)
    for _ in range(count):
        x, y = dice.randrange(SIDE - 1), dice.randrange(SIDE)
        ImageDraw.Draw(tile).line((x, y, x + dice.randrange(2), y), dice.choice(flecks))
    return tile


def stamp(tile: Image.Image, picture: str, colours: dict[str, str]) -> Image.Image:
    for y, row in enumerate(picture.split()):
        for x, letter in enumerate(row):
            if letter in colours:
                ImageDraw.Draw(tile).point((x, y), colours[letter])
    return tile


def grass(seed: int) -> Image.Image:
    return ground(GRASS, ["#579145", "#68a452"], 9, seed)


def flowers() -> Image.Image:
    picture = ". . ...w ..wyw ...w . . ........p ........g ..w ..g"
    return stamp(grass(5), picture, {"w": "#dfe8cf", "y": "#f0c84a", "p": "#e59ab8", "g": "#467a3a"})


def wall() -> Image.Image:
    picture = """
        llllllllllll lmmmmmdlmmmd lmmmmmdlmmmd lmmmmmdlmmmd dddddddddddd mmdlmmmmmdlm
        mmdlmmmmmdlm llllllllllll ffffsfffffsf ssssssssssss fsfffffsffff kkkkkkkkkkkk"""
    colours = {"l": "#d5d6d3", "m": "#b2b5b8", "d": "#8b9099", "f": "#727885", "s": "#585d6b", "k": "#3b4146"}
    return stamp(grass(0), picture, colours)


def tree(light: str, mid: str, dark: str) -> Image.Image:
    picture = """
        ....dddd.... ..ddmllmdd.. .dmllllmmmd. .dmlllmmmmd. dmmlmmmlmmdd dmmmmmllmmdd
        dmlmmmmmmddd .dmmmmmdddd. .ddddmddddd. ..sdddddds.. ..sssttsss.. ...ssttss..."""
    return stamp(grass(1), picture, {"l": light, "m": mid, "d": dark, "t": "#5b3d27", "s": "#467a3a"})


def crops() -> Image.Image:
    picture = " ".join([".y..y..y..y. yo.yo.yo.yo. .g..g..g..g. dddddddddddd"] * 3)
    return stamp(ground("#a8843f", [], 0, 0), picture, {"y": "#f0d264", "o": "#d9b04a", "g": "#8f9a3c", "d": "#8d6c36"})


def paving() -> Image.Image:
    picture = "dddddddddddd " + "d.....d " * 5 + "dddddddddddd " + "...d.....d " * 5
    return stamp(ground("#cdbf9f", ["#d6caad"], 8, 3), picture, {"d": "#b8a988"})


def well() -> Image.Image:
    picture = """
        . ...llllll ..lmmmmmml .lmkkkkkkml .lmkwwwwkml .lmwwbwwwml .lmwwwwbwml
        .dlmwwwwmld .ddlllllldd ..dddddddd ...kkkkkk"""
    colours = {"l": "#d5d6d3", "m": "#a0a4aa", "d": "#727885", "k": "#3b4146", "w": "#4583bd", "b": "#a5d2ee"}
    return stamp(paving(), picture, colours)


def tower() -> Image.Image:
    picture = """
        .ll.llll.ll. .lllmmmmlll. .lmkkkkkkml. .lmkrrrrkml. .lmkkkkkkml. .dllllllllf.
        ..mmdmmmdf.. ..dddkkddf.. ..mdmkkmmf.. ..dddddddf.. .mmmdmmmdff. .kkkkkkkkkk."""
    colours = {"l": "#d5d6d3", "m": "#b2b5b8", "d": "#8b9099", "f": "#727885", "k": "#3b4146", "r": "#3fa7ff"}
    return stamp(Image.new("RGBA", (SIDE, SIDE)), picture, colours)


def hall() -> Image.Image:
    picture = """
        ..kkkkkkkk.. .kllllllllk. kllmllmllmlk kmmmmmmmmmmk kmrmmrmmrmmk krrrrrrrrrrk
        .kssssssssk. .kwwppppwwk. .kwwpbbpwwk. .kpppbbpppk. .kpppbbpppk. .kkkkkkkkkk."""
    colours = {"k": "#3a2b28", "l": "#d9745a", "m": "#b9523f", "r": "#933d33", "s": "#b9a785"}
    return stamp(Image.new("RGBA", (SIDE, SIDE)), picture, colours | {"p": "#ecdfc0", "w": "#f6d776", "b": "#84552f"})


def roof(colours: tuple[str, str, str], column: int, is_ridge: bool) -> Image.Image:
    """Columns are the left edge, the middle and the right edge."""
    light, mid, dark = colours
    tile = Image.new("RGBA", (SIDE, SIDE), light if is_ridge else mid)
    pen = ImageDraw.Draw(tile)
    for y in range(2, SIDE, 3):
        pen.line((0, y, LAST, y), mid if is_ridge else dark)
        for x in range(y % 2 * 2, SIDE, 4):
            pen.point((x, y - 1), mid if is_ridge else dark)
    if is_ridge:
        pen.line((0, 0, LAST, 0), "#3a2b28")
        pen.rectangle((0, LAST - 1, LAST, LAST), dark)
    if column != 1:
        pen.line((column // 2 * LAST, 0, column // 2 * LAST, LAST), "#3a2b28")
    return tile


def front(picture: str) -> Image.Image:
    eaves, sill = "kkkkkkkkkkkk ssssssssssss ", " bbbbbbbbbbbb"
    colours = {"k": "#3a2b28", "s": "#b9a785", "b": "#5b3d27", "w": "#f6d776", "d": "#84552f", "y": "#f0c84a"}
    return stamp(ground("#ecdfc0", [], 0, 0), eaves + picture + sill, colours)


def villager(coat: str, hair: str, legs: str) -> Image.Image:
    picture = f"""
        ....kkkk ...khhhhk ..khhhhhhk ..khhfkfk ...khfffk ..kccccck
        .kfcccccfk ..kccccck ..kbbbbbk {legs}"""
    colours = {"k": "#241c24", "h": hair, "f": "#f4c9a0", "c": coat, "b": "#4a3b45"}
    return stamp(Image.new("RGBA", (SIDE, SIDE)), picture, colours)


def shaped(tile: Image.Image, corners: list[tuple[int, int]]) -> Image.Image:
    """Cuts a polygon out of a 24 x 24 patch of a tile."""
    patch = Image.new("RGBA", (2 * SIDE, 2 * SIDE))
    for x, y in [(0, 0), (SIDE, 0), (0, SIDE), (SIDE, SIDE)]:
        patch.paste(tile, (x, y))
    mask = Image.new("L", patch.size)
    ImageDraw.Draw(mask).polygon(corners, 255)
    ImageDraw.Draw(patch, "RGBA").polygon(corners, outline="#3f6b35")
    patch.putalpha(mask)
    return patch


def save(name: str, tiles: list[Image.Image], columns: int) -> None:
    side = tiles[0].width
    sheet = Image.new("RGBA", (columns * side, -(-len(tiles) // columns) * side))
    for i, tile in enumerate(tiles):
        sheet.paste(tile, (i % columns * side, i // columns * side))
    sheet.save(Path(__file__).with_name(name), optimize=True)


def main() -> None:
    # examples/crowd/tiles.rs and examples/stage name these by position.
    land = [
        grass(0),
        wall(),
        grass(2),
        flowers(),
        ground("#c4a873", ["#b79a66", "#d0b682"], 12, 1),
        ground("#66573a", ["#54472f", "#75684a", "#5a6b45"], 22, 2),
        ground("#4583bd", ["#5596cc", "#7db6df"], 5, 4),
        tree("#5fae58", "#3a8547", "#235c39"),
        tree("#e6b04a", "#c9822f", "#8c5426"),
        crops(),
        paving(),
        well(),
    ]
    window = ". ...bbbbbb ...bwwbwb ...bwwbwb ...bbbbbb . . . ."
    door = "...bbbbbb ...bddddb ...bddddb ...bddddb ...bdddyb ...bddddb ...bddddb ...bddddb ...bddddb"
    fronts = [front(window), front(door)]
    shingles = [("#d9745a", "#b9523f", "#933d33"), ("#7593b8", "#54709a", "#405579"), ("#dcb765", "#bb9246", "#987336")]
    roofs = [roof(colours, column, is_ridge) for colours in shingles for is_ridge in (True, False) for column in range(3)]
    save("tiles.png", land + fronts + roofs + [tower(), hall()], 8)

    square = [(0, 0), (23, 0), (23, 23), (0, 23)]
    diamond = [(11, 6), (12, 6), (23, 11), (23, 12), (12, 17), (11, 17), (0, 12), (0, 11)]
    pointy = [(11, 0), (12, 0), (23, 5), (23, 18), (12, 23), (11, 23), (0, 18), (0, 5)]
    outlines = [square, diamond, pointy, [(y, x) for x, y in pointy]]
    save("shapes.png", [shaped(land[i], outline) for outline in outlines for i in (0, 1, 5)], 3)

    coats = ["#f0483e", "#3fa7ff", "#ffd93b", "#ffffff", "#c772ff", "#ff8f2e"]
    hairs = ["#5b3d27", "#f0d264", "#7a3b22", "#3a2b28", "#d5d6d3", "#5b3d27"]
    strides = ["...kbkbk ...kbkbk ...kk.kk", "..kbk.kbk .kbk...kbk .kk.....kk"]
    save("folk.png", [villager(coat, hair, legs) for coat, hair in zip(coats, hairs) for legs in strides], 2)


if __name__ == "__main__":
    main()
