"""The demo's messages. All are made up."""

import random
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

import orjson

ENGLISH = (
    "Just got the job!!! Best day of the whole year 🎉",
    "The new library downtown is gorgeous, I could live in the reading room",
    "Three hours on hold and then they hung up on me. Worst service ever.",
    "The council meets on Tuesday at 7pm to discuss the bus timetable",
    "sooo happy with how the bread came out today 😍 #LoveBaking",
    "Train cancelled again. I am sick of this awful line 😡",
    "Match starts at 8 tomorrow, gates open an hour before",
    "@marta thank you, that was the kindest thing anyone has done for me :)",
    "This update is not good. It broke everything I liked about the app",
    "Quarterly figures are due to be published on Thursday https://example.com/q3",
    "What a brilliant concert, the encore gave me goosebumps",
    "Lost my keys, missed the bus, and now it's raining. I hate Mondays",
    "Does anyone know if the pharmacy on Mill Road opens on Sunday?",
    "So proud of our little team, we finally shipped it! #GreatWork",
    "The sequel is a boring, lazy mess and I want my money back",
    "Moving the workshop to room 4, same time as before",
    "Can't wait for the weekend, the forecast looks perfect ☀️",
    "Disgusting how they treated the passengers who were stranded overnight",
)
SPANISH = (
    "¡Qué día tan bonito! Muchas gracias a todos por venir 😊",
    "Otra vez sin internet en casa, qué servicio tan horrible",
    "Me encanta este libro, es precioso de principio a fin",
    "Estoy harta, todo me sale mal esta semana :(",
)
DOCUMENTS = (
    (
        "json",
        "Wind and solar generation",
        "Hourly electricity from wind turbines and photovoltaic arrays, "
        "with the cost of renewable energy and the load on the grid.",
    ),
    (
        "xml",
        "Hospital readmissions by county",
        "Rates of readmission among Medicare and Medicaid beneficiaries, "
        "with claims and payments for each provider.",
    ),
    (
        "text",
        "Recalls of drugs and medical devices",
        "Products recalled after reports of adverse events, "
        "with the results of inspections of their manufacturers.",
    ),
    (
        "html",
        "Wages and unemployment",
        "Monthly employment, earnings and unemployment insurance claims of workers, "
        "by occupation and industry.",
    ),
    (
        "json",
        "Flood shelters and disaster assistance",
        "Emergency shelters opened after floods and hurricanes, "
        "with the grants paid for each disaster declaration.",
    ),
    (
        "xml",
        "Broadband and radio licences",
        "Licences for wireless spectrum and broadcast stations, "
        "with the coverage of broadband and telephone carriers.",
    ),
)
LAYOUTS = {
    "json": '{{"title": "{}", "description": "{}"}}',
    "xml": "<dataset><title>{}</title><description>{}</description></dataset>",
    "html": "<!doctype html><html><body><h1>{}</h1><p>{}</p></body></html>",
    "text": "{}\n\n{}",
}
TWEETS_TO_A_DOCUMENT = 5


class Sample(NamedTuple):
    pipeline: str
    caption: str
    value: bytes


def samples() -> Iterator[Sample]:
    """Tweets without end, and a document after every few."""
    tweets = [(text, "en") for text in ENGLISH] + [(text, "es") for text in SPANISH]
    random.Random(1).shuffle(tweets)
    for number in count():
        text, lang = tweets[number % len(tweets)]
        yield Sample("tweets", text, orjson.dumps({"id": str(number), "text": text, "lang": lang}))
        documents, since = divmod(number, TWEETS_TO_A_DOCUMENT)
        if not since:
            form, title, body = DOCUMENTS[documents % len(DOCUMENTS)]
            yield Sample(
                "documents", f"{form}: {title}", LAYOUTS[form].format(title, body).encode()
            )
