"""The picture on each of the 48 cards, back to front."""

from tools.deck import creatures, props
from tools.deck.lettering import gwang_mark
from tools.deck.pen import BLACK, BLUE, RED, WHITE, YELLOW, blade, cord, disc, fringe, group, line, shape
from tools.deck.plants import (
    bud,
    cherries,
    chrysanthemum,
    chrysanthemum_leaf,
    chrysanthemum_side,
    clover,
    hill,
    iris,
    iris_leaves,
    leaf,
    maple,
    paulownia_leaf,
    paulownia_spike,
    peony_in_leaf,
    pine,
    plum,
    plum_bud,
    willow,
    wisteria,
)

Pictures = dict[str, list[str]]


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
            gwang_mark(180, 310),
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
            peony_in_leaf(82, 252, 1, -30, 40, 100, 150, -110),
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


def _clover() -> Pictures:
    return {
        "yul": [
            props.cloud(mirror=True),
            clover("M236 190C180 130 120 120 56 96", 6, 2),
            clover("M230 170C204 130 196 90 196 48", 4, 3),
            clover("M240 350C200 330 160 326 116 334", 4, 3),
            creatures.boar(),
        ],
        "tti": [
            clover("M230 330C190 240 190 140 196 52", 8, 4),
            clover("M220 372C170 320 110 296 56 300", 5, 2),
            clover("M130 260C80 230 50 180 44 110", 5, 3),
            props.ribbon(112, 166, mirror=True),
        ],
        "pi.a": [
            clover("M20 320C40 220 110 160 78 58", 8, 4),
            clover("M30 340C140 290 130 170 190 96", 8, 4),
            clover("M70 372C110 330 150 304 196 290", 5, 3),
        ],
        "pi.b": [
            clover("M236 280C216 190 140 150 172 56", 7, 4),
            clover("M236 300C170 200 80 210 54 90", 8, 3),
            clover("M230 360C180 290 110 262 50 276", 7, 4),
        ],
    }


def _pampas() -> Pictures:
    return {
        "gwang": [shape("M0 0H240V372H0Z", RED), disc(120, 114, 78, WHITE), hill(204), gwang_mark(70, 276)],
        "yul": [
            hill(190),
            creatures.goose(168, 58, 0.9, YELLOW),
            creatures.goose(74, 98, 0.9, YELLOW),
            creatures.goose(158, 148, 1, RED),
        ],
        "pi.a": [hill(168)],
        "pi.b": [hill(182, tilt=22)],
    }


def _leaves(*places: tuple[int, int, int]) -> str:
    return "\n".join(chrysanthemum_leaf(x, y, 1, turn) for x, y, turn in places)


def _chrysanthemum() -> Pictures:
    return {
        "yul": [
            props.cloud(),
            props.water(274),
            shape("M0 290C50 280 110 310 140 372H0Z"),
            line("M84 80L70 160", 5),
            _leaves((80, 150, 60), (56, 200, 170), (50, 140, -30)),
            chrysanthemum_side(84, 84, 1, -8),
            chrysanthemum(54, 170, 0.95),
            props.cup(),
        ],
        "tti": [
            line("M86 60L110 160", 5),
            _leaves((150, 150, 40), (90, 170, -60), (160, 230, 60), (150, 290, 170), (90, 250, -110)),
            chrysanthemum_side(84, 66, 1, -10),
            chrysanthemum(172, 272, 0.95),
            props.cheongdan(112, 196, mirror=True),
        ],
        "pi.a": [
            line("M112 70C100 140 130 260 100 372", 5),
            chrysanthemum_leaf(108, 126, 0.75, -76),
            chrysanthemum_leaf(112, 120, 0.75, 80),
            _leaves((140, 210, 60), (84, 210, -50), (132, 276, 130), (92, 264, -130)),
            chrysanthemum_side(112, 74, 1.12),
            chrysanthemum(108, 226, 1.18),
        ],
        "pi.b": [
            line("M140 76C124 150 110 260 160 372", 5),
            chrysanthemum_leaf(128, 134, 0.8, -66),
            chrysanthemum_leaf(132, 132, 0.7, 96),
            _leaves((96, 226, -70), (156, 224, 56), (150, 282, 140), (108, 270, -140)),
            chrysanthemum_side(140, 80, 1.18, 10),
            chrysanthemum(128, 238, 1.1, 12),
        ],
    }


def _maple() -> Pictures:
    return {
        "yul": [
            shape("M240 0H206C222 100 204 220 214 372H240Z"),
            maple(150, 36, 0.65, -120, RED),
            maple(186, 96, 0.8, 170, BLACK),
            maple(200, 40, 0.8, 200, RED),
            maple(178, 132, 0.65, -140, RED),
            maple(122, 330, 0.5, 20, RED),
            creatures.deer(),
        ],
        "tti": [
            maple(56, 44, 1, -150, RED),
            maple(190, 76, 1, 150, BLACK),
            maple(180, 190, 1, 70, RED),
            maple(40, 196, 0.9, -80, BLACK),
            maple(90, 312, 1, -40, RED),
            maple(200, 322, 0.8, 40, BLACK),
            props.cheongdan(106, 184),
        ],
        "pi.a": [
            maple(110, 22, 0.85, 180, BLACK),
            maple(64, 122, 1, -30, RED),
            maple(184, 122, 0.95, 150, RED),
            maple(104, 232, 0.95, -150, YELLOW),
            maple(112, 212, 0.95, 10, BLACK),
            maple(184, 304, 1, 40, RED),
            maple(50, 318, 0.8, -20, RED),
        ],
        "pi.b": [
            maple(180, 48, 1, -160, RED),
            maple(76, 88, 1, -30, BLACK),
            maple(172, 206, 1, -140, RED),
            maple(196, 168, 0.9, 30, BLACK),
            maple(54, 226, 0.9, 10, YELLOW),
            maple(104, 308, 1.05, 30, RED),
        ],
    }


def _paulownia() -> Pictures:
    return {
        "gwang": [
            shape("M0 310H240V372H0Z", YELLOW),
            creatures.phoenix(),
            paulownia_leaf(50, 288, 0.7, 20),
            paulownia_leaf(162, 286, 0.9, -6),
            paulownia_spike("M76 262C70 240 56 220 46 190", 2),
            gwang_mark(166, 290),
        ],
        "ssangpi": [
            shape("M0 236H240V372H0Z", RED),
            paulownia_leaf(120, 216, 1.08, -4),
            paulownia_spike("M84 176C70 140 60 110 62 74", 3),
            paulownia_spike("M140 166C150 120 156 90 160 50", 3),
        ],
        "pi.a": [
            paulownia_leaf(120, 240, 0.98, 4),
            paulownia_spike("M84 190C66 150 56 120 58 88", 3),
            paulownia_spike("M124 200C140 150 148 110 144 58", 4),
        ],
        "pi.b": [
            paulownia_leaf(122, 238, 0.95, -18),
            paulownia_spike("M80 206C60 170 52 150 50 122", 2),
            paulownia_spike("M124 176C120 130 122 100 124 54", 3),
            paulownia_spike("M160 176C180 150 190 130 192 106", 2),
        ],
    }


_STREAM = "M0 226C70 206 90 246 150 236C230 220 230 262 204 280C170 306 240 330 130 372"


def _rain() -> Pictures:
    return {
        "gwang": [
            cord(_STREAM, 24, BLUE),
            line(_STREAM, 2, WHITE),
            shape("M0 0H240V40C180 24 120 40 90 84L0 110Z"),
            willow("M20 60C14 110 22 150 18 204", 20, -1),
            willow("M76 50C62 100 60 130 56 186", 18, -1),
            willow("M216 0C228 60 228 110 222 190", 14, 1),
            creatures.rain_man(),
            creatures.frog(),
            gwang_mark(56, 56),
        ],
        "yul": [
            line("".join(f"M{x} 40q-22 70 -10 {200 - x // 3}" for x in range(70, 210, 14)), 1.5),
            shape("M0 0H124C130 60 70 70 46 116C36 130 20 140 0 190ZM136 0H240V190C220 110 130 90 136 0Z"),
            willow("M222 110C232 200 210 260 222 356", 20, 1),
            willow("M90 20C70 60 40 90 20 150", 20, -1),
            creatures.swallow(),
        ],
        "tti": [
            fringe("M150 100C180 160 180 240 160 320", 18, 34, 40),
            willow("M150 -10C206 50 222 140 212 290", 34, 1),
            willow("M40 -20C14 100 20 200 50 330", 34, -1),
            blade("M180 0C220 20 236 60 232 160", 44),
            willow("M226 220C226 290 206 330 170 366", 22, 1),
            props.ribbon(112, 190),
        ],
        "ssangpi": [props.storm()],
    }


def pictures() -> dict[tuple[int, str], list[str]]:
    """Keyed by month and kind, where the two plain pi are `pi.a` and `pi.b`."""
    months = (
        _pine,
        _plum,
        _cherry,
        _wisteria,
        _iris,
        _peony,
        _clover,
        _pampas,
        _chrysanthemum,
        _maple,
        _paulownia,
        _rain,
    )
    return {(month, kind): parts for month, draw in enumerate(months, 1) for kind, parts in draw().items()}
