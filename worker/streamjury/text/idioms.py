"""Spellings that the tokeniser knows by heart, in English and Spanish."""

import unicodedata

LINK, MENTION, LAUGH, SHOUTED, STRETCHED = "<link>", "<user>", "haha", "<shouted>", "<stretched>"

NEGATORS = """
not no never nor neither without cannot nobody nothing none hardly barely
ni nunca jamas sin tampoco nadie nada ningun ninguna ninguno
""".split()  # noqa: SIM905

# Typed with or without the apostrophe.
CONTRACTIONS = """
ain't aren't can't couldn't didn't doesn't don't hadn't hasn't haven't isn't mustn't shouldn't
wasn't weren't won't wouldn't
""".split()  # noqa: SIM905

# These end a negation, as punctuation does.
CONTRASTS = ["but", "however", "although", "though", "pero", "aunque", "sino"]

# Each emoticon's usual form, with its meaning in words and its other forms.
EMOTICONS = {
    ":)": ("happy smile", ":-) =) (: (-: (= :] =] :') :,) :o) :3 ^_^ ^^ ^.^ ^-^"),
    ":d": ("very happy", ":-d =d ;d ;-d"),
    ";)": ("happy wink", ";-) (;"),
    ":p": ("playful fun", ":-p =p ;p ;-p"),
    "<3": ("love", ":* :-* *_* *.*"),
    ":o": ("surprised", ":-o =o"),
    ":/": ("annoyed", ":-/ =/ /: :\\ :-\\ :s :-s :| :-| -_- -.- -__- >.< >_< ¬¬"),
    ":(": ("sad", ":-( =( ): )-: :[ :c ;("),
    ":'(": ("crying sad", ":'-( :,( ;_; </3"),
    ">:(": ("angry", ">:-( :@"),
}

# An emoji is followed by the token that it stands for, since training data often has no emoji.
EMOJI = {
    ":)": "🙂😊☺😌😇🤗😺👍👌👏🙌💪✌🤝💯✨🌟⭐🌞🌈🌸🌺🌻🌹💐🏆🥇😎🙏😋",
    ":d": "😀😃😄😁😸🤩🥳🎉🎊🎈🎁🎂🍾🥂💃🕺",
    ";)": "😉",
    ":p": "😛😜😝🤪",
    "<3": "😍🥰😘😗😙😚😻❤♥♡❣💕💖💗💓💞💘💝💙💚💛💜🧡🤍💋🫶",
    ":o": "😮😯😲😳🤯",
    ":/": "😕😒🙄😑😐😬🤦🤨🥱🫤",
    ":(": "🙁☹😞😔😟😣😖😩😫😓😥😰😨😧😦😿👎😢😭💔😠😡🤬😤👿😾🖕🤢🤮💩🤒🤕",
    LAUGH: "😂🤣😆😹",
}


def gloss(word: str) -> str:
    """A token in words that a pretrained encoder knows."""
    if word in EMOTICONS:
        return EMOTICONS[word][0]
    if len(word) == 1 and unicodedata.category(word) == "So":
        return unicodedata.name(word).lower()
    return {LINK: "http", MENTION: "@user"}.get(word, word)
