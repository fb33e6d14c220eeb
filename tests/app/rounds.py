"""Plays the scoring screen through plain form posts, as a browser without scripts does."""

import html
import io
import re

from PIL import Image

from scorer.vision.detections import Alternative, Detection, FoundCard

FOUR_GWANG = ["1-gwang", "3-gwang", "8-gwang", "11-gwang"]
TWELVE_PI = ["11-ssangpi", "12-ssangpi", "1-pi", "1-pi", "2-pi", "2-pi", "3-pi", "4-pi", "5-pi", "6-pi"]
GUIDES_WINNER = FOUR_GWANG + TWELVE_PI  # 7 points; 56 against a Go caller with no gwang and no pi
SEVEN_IN_YUL = ["2-yul", "4-yul", "8-yul", "6-yul", "7-yul", "10-yul"]  # no bak can apply


def jpeg(size=(800, 600), **options):
    file = io.BytesIO()
    Image.new("RGB", size, "darkgreen").save(file, "JPEG", **options)
    return file.getvalue()


def detection(*cards, warnings=()):
    """Each card is a code that is read surely, or a dict of chances for one that is not."""
    found = []
    for place, card in enumerate(cards):
        (code, chance), *others = ({card: 0.99} if isinstance(card, str) else card).items()
        x, y = 20 + place % 7 * 110, 20 + place // 7 * 170
        corners = ((x, y), (x + 100, y), (x + 100, y + 155), (x, y + 155))
        found.append(FoundCard(code, chance, chance > 0.9, corners, tuple(Alternative(*o) for o in others)))
    return Detection("pile.jpg", 800, 600, tuple(found), tuple(warnings))


class ScriptedReader:
    """Stands in for the models where a test needs one particular doubt."""

    def __init__(self):
        self.next = None
        self.photos = []

    def will_read(self, *cards, warnings=()):
        self.next = detection(*cards, warnings=warnings)

    def read(self, photo, deck=None):
        self.photos.append(photo)
        return self.next


def words(markup):
    """What a reader sees of some HTML."""
    markup = re.sub(r"<(template|noscript|pre)\b.*?</\1>", "", markup, flags=re.S)
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup)).split())


class Screen:
    def __init__(self, client, reader=None, url=None):
        self.client, self.reader = client, reader
        self.url = url or client.post("/round").location

    def html(self, path=""):
        response = self.client.get(self.url + path)
        assert response.status_code == 200
        return response.text

    def text(self, path=""):
        return words(self.html(path))

    def send(self, path="", headers=None, **fields):
        """`go_1=2` is the field `go-1`."""
        data = {re.sub(r"_(\d|first|last)$", r"-\1", name): value for name, value in fields.items()}
        return self.client.post(self.url + path, data=data, headers=headers)

    def set(self, path="", **fields):
        response = self.send(path, **fields)
        assert response.status_code == 303, words(response.text)

    def pick(self, seat, cards):
        self.set(f"/{seat}/picker", **{code: list(range(cards.count(code))) for code in cards})

    def upload(self, seat, photo=None, **headers):
        data = {"photo": (io.BytesIO(jpeg() if photo is None else photo), "pile.jpg")}
        headers = {"Accept": "application/json", **headers}
        return self.client.post(f"{self.url}/{seat}/photos", data=data, headers=headers)

    def photograph(self, seat, *cards, warnings=()):
        self.reader.will_read(*cards, warnings=warnings)
        assert self.upload(seat).status_code == 200

    def buttons(self, start, path=""):
        return [
            value
            for value in re.findall(r'name="do" value="([^"]*)"', self.html(path))
            if value.startswith(start)
        ]

    def press(self, start, ending=""):
        self.set(do=next(value for value in self.buttons(start) if value.endswith(ending)))

    def key_of(self, code):
        return re.search(rf'/cards/([^"]+)" data-sheet data-card="{code}"', self.html())[1]

    def pile(self, seat):
        section = re.search(rf'id="seat-{seat}".*?</section>', self.html(), flags=re.S)[0]
        return sorted(re.findall(r'data-card="([^"]+)"', section))

    @property
    def dock(self):
        return words(re.search(r'<div class="settled">(.*?)</div>', self.html(), flags=re.S)[1])

    @property
    def due(self):
        """The amounts on the receipt, each with a ? where it is unsure. None while there is no receipt."""
        response = self.client.get(self.url + "/receipt")
        if response.status_code == 303:
            return None
        return ["".join(amount) for amount in re.findall(r"data-amount>([\d,]+)</span>(\??)", response.text)]
