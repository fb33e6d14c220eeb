"""Keeps the photos that players have checked, where the host has asked for that."""

from flask import Blueprint, Flask
from flask.blueprints import BlueprintSetupState

from scorer.vision.corrections import Corrections
from scorer.web.scoring.hooks import CheckedPhoto, photos_checked

blueprint = Blueprint("corrections", __name__)


@blueprint.record_once
def _listen(state: BlueprintSetupState) -> None:
    photos_checked.connect(_keep, state.app)


def _keep(app: Flask, photos: list[CheckedPhoto]) -> None:
    if not app.config.get("KEEP_CORRECTIONS"):
        return
    corrections = Corrections(app.config["DATA_DIR"])
    try:
        for photo in photos:
            if photo.added and not photo.only_photo:  # nobody knows which photo shows the added cards
                corrections.forget(photo.id)
            else:
                corrections.keep(photo.id, photo.jpeg, photo.detection, photo.added, photo.deck)
    except OSError as error:  # a full disk must not hold up the receipt
        app.logger.warning("A checked photo could not be kept: %s", error)
