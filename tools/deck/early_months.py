"""The picture on each card from January to June, back to front."""

from tools.deck import creatures, props
from tools.deck.lettering import gwang_mark
from tools.deck.pen import (
    BLUE,
    RED,
    YELLOW,
    Pictures,
    blade,
    cord,
    disc,
    group,
    line,
    shape,
)
from tools.deck.plants import (
    bud,
    cherries,
    iris,
    iris_leaves,
    leaf,
    peony_in_leaf,
    pine,
    plum,
    plum_bud,
    wisteria,
)


def _pine() -> Pictures:
    return {
        "gwang": [
            disc(204, 40, 84, RED),
            pine(206, 152, 56),
            pine(16, 226, 44),
            pine(66, 296, 40),
            creatures.crane(),
            gwang_mark(186, 318),
        ],
        "tti": [pine(166, 72, 58), pine(20, 160, 60), pine(218, 288, 40), props.hongdan(98, 168)],
        "pi.a": [pine(26, 76, 66), pine(198, 150, 60), pine(108, 220, 44)],
        "pi.b": [pine(166, 58, 62), pine(22, 150, 54), pine(92, 280, 40)],
    }


def _plums(*places: tuple[int, int]) -> str:
    return "\n".join(plum(x, y, 1.2, n * 25) for n, (x, y) in enumerate(places))


def _plum_buds(*places: tuple[int, int]) -> str:
    return "\n".join(plum_bud(x, y, 1.2, n * 70) for n, (x, y) in enumerate(places))


def _plum() -> Pictures:
    return {
        "yul": [
            props.cloud(mirror=True),
            line("M236 128L176 140L150 104M30 330L24 240L34 200", 9),
            shape("M56 236L84 232L104 236L132 240L160 282L240 330V372H204L136 312L108 270L70 260Z"),
            _plums((188, 112), (194, 258), (60, 290), (128, 336)),
            _plum_buds((142, 88), (214, 72), (34, 200), (214, 160)),
            creatures.warbler(),
        ],
        "tti": [
            line("M236 268L176 226L150 150L90 70", 22),
            blade("M70 372C20 300 24 240 40 150", 9),
            blade("M170 170C186 120 200 90 196 30", 9),
            _plums((86, 46), (192, 168), (50, 250), (120, 332)),
            _plum_buds((182, 86), (208, 56), (34, 174), (30, 84), (206, 300)),
            props.hongdan(116, 200),
        ],
        "pi.a": [
            line("M50 366L112 326L170 334L236 316", 14),
            blade("M84 330C56 240 74 170 56 56", 11),
            blade("M164 320C178 220 158 140 176 34", 11),
            _plum_buds((156, 124), (184, 176), (52, 200), (204, 274), (84, 150)),
            _plums((60, 280), (160, 284), (116, 240)),
        ],
        "pi.b": [
            line("M100 370L134 310L190 270", 15),
            blade("M110 320C70 230 84 120 32 30", 12),
            blade("M170 286C214 230 186 160 210 76", 11),
            blade("M186 236C156 210 162 170 152 138", 7),
            _plum_buds((48, 100), (92, 140), (62, 178), (204, 200), (146, 188), (208, 322)),
            _plums((88, 230), (52, 286), (152, 292)),
        ],
    }


def _cherry() -> Pictures:
    return {
        "gwang": [
            cherries(
                (40, 40),
                (98, 34),
                (156, 44),
                (210, 38),
                (196, 96),
                (128, 92),
                (66, 92),
                (28, 142),
                (90, 152),
                (148, 152),
                (206, 150),
            ),
            props.curtain(),
            gwang_mark(62, 280),
        ],
        "tti": [
            line("M150 372C140 300 80 200 120 40", 11),
            cherries(
                (58, 66), (112, 38), (184, 74), (192, 142), (44, 160), (50, 256), (184, 246), (162, 312)
            ),
            props.hongdan(118, 190, mirror=True),
        ],
        "pi.a": [
            shape("M0 320C40 296 76 270 92 226L112 232C106 290 80 330 70 372H0Z"),
            line("M100 236C104 190 80 150 70 90M102 200L164 110M90 280L160 270", 11),
            bud(46, 200, 1, -50, RED),
            bud(186, 316, 1, 150, RED),
            cherries(
                (56, 78), (110, 50), (178, 66), (166, 126), (66, 140), (126, 222), (182, 240), (138, 290)
            ),
        ],
        "pi.b": [
            shape("M164 372C196 290 190 200 186 150C186 110 204 70 240 50V90C214 120 216 170 240 230V372Z"),
            line("M196 170L130 130L136 70M200 290L100 270M130 130L70 140", 10),
            bud(70, 90, 1, -30, RED),
            bud(128, 196, 1, 140, RED),
            cherries((146, 56), (108, 110), (56, 146), (106, 164), (58, 266), (116, 254), (126, 312)),
        ],
    }


_TENDRIL = "M40 250C30 200 62 170 46 130C20 120 30 92 48 100C70 112 70 76 48 72C30 66 40 40 58 46"


def _wisteria() -> Pictures:
    """Korean decks stand the plain cards' wisteria upright, and call it black clover."""
    return {
        "yul": [
            shape("M84 22C6 40 4 150 100 160C44 120 48 64 84 22Z", RED),  # the crescent moon
            wisteria("M236 170C190 200 136 230 140 326", 6),
            wisteria("M150 190C100 210 60 220 50 286", 4),
            wisteria("M230 0C200 30 206 50 204 70", 2),
            group(creatures.cuckoo(), x=4, y=-10, size=0.98),
        ],
        "tti": [
            wisteria("M150 372C190 280 190 160 176 56", 10),
            wisteria("M110 372C50 320 42 240 46 170", 7),
            wisteria("M130 390C150 350 120 330 124 310", 2),
            props.ribbon(88, 176),
        ],
        "pi.a": [
            line(_TENDRIL),
            wisteria("M120 380C116 280 130 180 122 76", 10),
            wisteria("M140 380C186 320 192 240 190 146", 8),
            wisteria("M110 380C70 340 52 290 56 226", 5),
        ],
        "pi.b": [
            wisteria("M116 380C124 280 146 160 134 50", 11),
            wisteria("M110 380C80 310 52 240 56 152", 8),
            wisteria("M130 380C170 340 196 290 194 222", 5),
        ],
    }


def _iris() -> Pictures:
    return {
        "yul": [
            props.cloud(),
            props.water(262),
            iris_leaves(
                "M70 280C60 200 50 130 22 76",
                "M110 280C116 190 120 130 160 72",
                "M140 270C150 190 176 140 220 112",
                "M170 270C176 220 196 190 224 180",
                "M40 280C40 240 34 220 16 200",
            ),
            cord("M90 260L84 170", 5, YELLOW),
            iris(84, 142),
            props.bridge(),
        ],
        "tti": [
            iris_leaves(
                "M120 372C140 240 160 120 208 32",
                "M160 372C170 290 190 220 226 170",
                "M90 372C80 300 50 260 16 240",
                "M190 372C196 330 206 300 228 280",
                "M120 372C120 330 110 290 90 250",
                "M56 372C50 330 40 310 16 296",
            ),
            cord("M150 372C140 300 170 240 176 180", 5, YELLOW),
            iris(172, 160, 0.85, 10),
            iris(44, 196, 0.8, -14),
            props.ribbon(88, 156),
        ],
        "pi.a": [
            iris_leaves(
                "M130 372C140 230 150 110 216 28",
                "M156 372C166 270 180 190 222 128",
                "M180 372C186 310 200 270 228 236",
                "M80 372C70 310 50 270 16 250",
                "M116 372C130 310 130 270 150 220",
                "M50 372C46 340 36 320 14 306",
            ),
            cord("M104 372C96 320 102 260 90 200", 6, YELLOW),
            iris(88, 168, 1.18),
        ],
        "pi.b": [
            iris_leaves(
                "M130 372C150 250 130 120 172 26",
                "M150 372C170 260 176 170 220 96",
                "M176 372C180 300 196 250 228 210",
                "M70 372C64 300 46 250 16 216",
                "M100 372C90 330 84 290 58 244",
                "M200 372C204 340 212 320 230 304",
            ),
            cord("M124 372C120 300 96 240 88 170M120 320L160 262", 6, YELLOW),
            leaf(158, 266, 1.6, 26, BLUE),
            iris(84, 130, 1.1, -6),
        ],
    }


def _peony() -> Pictures:
    return {
        "yul": [
            props.cloud(),
            peony_in_leaf(104, 268, 1.05, -70, 0, 62, 118, 180),
            creatures.butterfly(66, 84, 0.82, -28),
            creatures.butterfly(168, 132, 0.92, 24),
        ],
        "tti": [
            line("M150 50L120 250", 5),
            peony_in_leaf(156, 50, 0.55, -100, 110, 170),
            peony_in_leaf(82, 252, 1, -30, 30, 84, 160, -110),
            props.cheongdan(140, 204),
        ],
        "pi.a": [
            peony_in_leaf(142, 88, 0.8, -100, -40, 60, 130),
            peony_in_leaf(112, 246, 1.08, -50, 50, 120, 180, -120),
        ],
        "pi.b": [
            line("M136 60Q146 130 110 200", 5),
            peony_in_leaf(136, 62, 0.56, -120, 80, 150),
            peony_in_leaf(94, 232, 1.12, -24, 44, 104, 160, -130),
        ],
    }


MONTHS = (_pine, _plum, _cherry, _wisteria, _iris, _peony)
