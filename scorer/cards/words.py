"""The words that people use for cards, in English, Korean and romanised Korean.

Each word has a role and the cards that it fits. A name is a few words that together fit one card.
"""

from collections.abc import Iterator
from typing import NamedTuple

from scorer.cards import CODES, JOKERS, month_of


class Word(NamedTuple):
    role: str
    cards: frozenset[str]


_MONTHS = (
    "jan january 일 일월 정월 il irwol",
    "feb february 이 이월 i iwol",
    "mar march 삼 삼월 sam samwol",
    "apr april 사 사월 sa sawol",
    "may 오 오월 o owol",
    "jun june 육 유월 육월 yuk yuwol",
    "jul july 칠 칠월 chil chirwol",
    "aug august 팔 팔월 pal parwol",
    "sep sept september 구 구월 gu guwol",
    "oct october 십 시월 십월 sip siwol",
    "nov november 십일 십일월 sibil",
    "dec december 십이 십이월 sibi",
)
_PLANTS = (
    "pine 송학 솔 소나무 삥 songhak sol",
    "plum plumblossom 매조 매화 maejo maehwa",
    "cherry cherryblossom sakura 벚꽃 사쿠라 사꾸라 beotkkot",
    "wisteria 흑싸리 등나무 heukssari",
    "iris orchid 난초 난 창포 붓꽃 nancho",
    "peony 모란 목단 moran mokdan",
    "bushclover clover 홍싸리 hongssari",
    "pampasgrass pampas silvergrass susuki 공산 억새 gongsan",
    "chrysanthemum mum 국화 국 gukhwa",
    "maple 단풍 풍 장 danpung",
    "paulownia 오동 똥 odong ttong ddong",
    "rain willow 비 버드나무 bi",
)
_KINDS = {
    "gwang": "gwang kwang bright light 광",
    "yul": "yul yeol yeolkkeut yeolggeut animal meong 열 열끗 열끝 끗 십끗 멍 멍텅구리",
    "tti": "tti ddi ti dan ribbon 띠 단 오끗",
    "pi": "pi pee junk chaff plain 피 껍데기 껍질",
    "ssangpi": "ssangpi sangpi doublepi doublejunk doublechaff 쌍피",
}
_SETS = {
    "1-tti 2-tti 3-tti": "hongdan poetry 홍단",
    "6-tti 9-tti 10-tti": "cheongdan chungdan blue 청단",
    "4-tti 5-tti 7-tti": "chodan 초단",
    "1-tti 2-tti 3-tti 4-tti 5-tti 7-tti 12-tti": "red",
    "2-yul 4-yul 8-yul": "godori 고도리",
}
_PICTURES = {
    "1-gwang": "crane 학 두루미",
    "2-yul": "warbler bushwarbler nightingale 휘파람새 꾀꼬리",
    "3-gwang": "curtain 장막 만막",
    "4-yul": "cuckoo 두견새 두견",
    "5-yul": "bridge 다리",
    "6-yul": "butterflies butterfly 나비 nabi",
    "7-yul": "boar wildboar 멧돼지 돼지",
    "8-gwang": "moon fullmoon 달 보름달 명월",
    "8-yul": "geese goose 기러기 gireogi",
    "9-yul": "cup sakecup 국진 국준 술잔 gukjin kukjin gukjun",
    "10-yul": "deer 사슴 saseum",
    "11-gwang": "phoenix 봉황 bonghwang",
    "12-gwang": "rainman umbrella umbrellaman 우산",
    "12-yul": "swallow 제비 jebi",
    "12-ssangpi": "lightning",
    "1-gwang 2-yul 4-yul 8-yul 11-gwang 12-yul": "bird 새",
    "joker-2 joker-3": "joker bonus 조커 보너스 보너스패",
}
_JOKER_NAMES = {
    "joker-2": "joker2 bonus2 조커2 보너스2 doublejoker 쌍피조커 보너스쌍피 보너스패쌍피 투피",
    "joker-3": "joker3 bonus3 조커3 보너스3 triplejoker 쓰리피조커 보너스쓰리피 보너스패쓰리피 쓰리피",
}
_FILLERS = "of the card 월 wol 패"


def month_cards(month: int) -> frozenset[str]:
    return frozenset(code for code in CODES if month_of(code) == month)


def _meanings() -> Iterator[tuple[str, Word]]:
    for month, (numbers, plants) in enumerate(zip(_MONTHS, _PLANTS, strict=True), 1):
        yield f"{month} {month:02} {numbers}", Word("month", month_cards(month))
        yield plants, Word("plant", month_cards(month))
    for kind, spellings in _KINDS.items():
        yield spellings, Word("kind", frozenset(code for code in CODES if code.endswith(f"-{kind}")))
    for role, table in (("set", _SETS), ("picture", _PICTURES)):
        for codes, spellings in table.items():
            yield spellings, Word(role, frozenset(codes.split()))
    yield _FILLERS, Word("filler", frozenset(CODES) - set(JOKERS))


WORDS = {spelling: word for spellings, word in _meanings() for spelling in spellings.split()}

# A joker's number is its worth and not a month, so its names are listed whole.
JOKER_NAMES = {name: code for code, names in _JOKER_NAMES.items() for name in names.split()}
