"""The picture on each card from July to December, back to front."""

from tools.deck import creatures, props
from tools.deck.lettering import gwang_mark
from tools.deck.pen import (
    BLACK,
    BLUE,
    RED,
    WHITE,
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
    chrysanthemum,
    chrysanthemum_leaf,
    chrysanthemum_side,
    clover,
    hill,
    maple,
    paulownia_leaf,
    paulownia_spike,
    willow,
)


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
            clover("M220 380C170 330 110 300 56 306", 5, 2),
            clover("M110 250C70 226 50 180 44 110", 5, 3),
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
            creatures.goose(76, 108, 0.9, YELLOW),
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
            maple(96, 240, 0.9, -150, YELLOW),
            maple(124, 204, 0.85, 10, BLACK),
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
            group(creatures.swallow(), x=4, y=34, size=0.92),
        ],
        "tti": [
            line("M168 110Q190 220 160 330M182 150Q200 240 176 320", 1.5),
            willow("M150 -10C206 50 222 140 212 290", 34, 1),
            willow("M40 -20C14 100 20 200 50 330", 34, -1),
            blade("M180 0C220 20 236 60 232 160", 44),
            willow("M226 220C226 290 206 330 170 366", 22, 1),
            props.ribbon(112, 190),
        ],
        "ssangpi": [props.storm()],
    }


MONTHS = (_clover, _pampas, _chrysanthemum, _maple, _paulownia, _rain)
