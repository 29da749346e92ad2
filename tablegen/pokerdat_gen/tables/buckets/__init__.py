"""Card buckets: hands that play alike get one number. docs/apps/solvers.md gives the method."""

import hashlib
import json

import numpy as np

from pokerdat import tablefile
from pokerdat_gen.bucket_recipes import game_number
from pokerdat_gen.content import Content, Streamed, raw_bytes
from pokerdat_gen.errors import BuildError
from pokerdat_gen.job import Job
from pokerdat_gen.shards import Arrays, run_here
from pokerdat_gen.tables.boards import BoardRuns, Hands, index_facts
from pokerdat_odds import HandIndex

from .checks import check
from .clustering import TooFewPoints, cluster
from .draws import Draws
from .features import Features, PotentialFeatures, RiverFeatures
from .labelling import LabelShards, label_all
from .metrics import Nearest, places_by_label
from .opponents import opponent_groups
from .sampling import take_sample

__all__ = ["check", "make"]

_BOARDS_A_SHARD = {3: 16, 4: 128, 5: 512}
_EXAMPLES = 3


def make(job: Job) -> Content:
    options, features = job.recipe.options, _features_of(job)
    runs = BoardRuns(features.index, _BOARDS_A_SHARD[options["board"]])
    identity = json.dumps([dict(options), [table.info.digest for table in job.needed]])
    trained = run_here(lambda: _train(job, features, runs, identity), job, "centres", identity)

    identity += hashlib.sha256(raw_bytes(trained["centres"]).data).hexdigest()
    labelled = label_all(job, LabelShards(features, runs, trained["centres"], identity))
    facts = index_facts(features.index)
    facts |= {"scale": (1,), "buckets": (options["count"],), "seed": (options["seed"],)}
    facts["game"] = (game_number(options["rules"]),)
    sections = {
        "centres": trained["centres"][labelled.order],
        "sizes": labelled.sizes,
        "strengths": labelled.strengths,
        "examples": trained["examples"][labelled.order],
        **features.sections,
    }
    streamed: dict[str, Streamed] = {"values": labelled.values}
    return Content("hand-values", job.name, job.version, facts, sections, streamed=streamed)


def _features_of(job: Job) -> Features:
    options = job.recipe.options
    needed = dict(zip(job.recipe.needs, job.needed, strict=True))
    rules = needed[options["rules"]]
    poker = tablefile.evaluator(rules, "hash")
    index = HandIndex((2, options["board"]), ranks=rules.description.facts["ranks"])
    if "potential" in options:
        return PotentialFeatures(poker, index, needed[options["potential"]])
    if options["board"] == 5:
        return RiverFeatures(poker, index, opponent_groups(poker, index.ranks))
    return Features(poker, index)


def _train(job: Job, features: Features, runs: BoardRuns, identity: str) -> Arrays:
    """The `centres`, and `examples` of the hands that are nearest to each."""
    count, metric = job.recipe.options["count"], features.metric
    sample = take_sample(job, features, runs, identity)
    draws = Draws(job.recipe.options["seed"], "centres")
    try:
        centres = cluster(sample["points"], count, metric, draws, job.progress)
    except TooFewPoints as error:
        raise BuildError(
            f"{job.recipe.place or job.name}: {job.name} cannot have {count:,} buckets, as its "
            f"sample has too few different hands. Lower its count to {error.distinct:,} or less."
        ) from None
    examples = _examples(sample["hands"], metric.nearest(sample["points"], centres), count)
    return {"centres": centres, "examples": examples}


def _examples(hands: Hands, nearest: Nearest, count: int) -> Hands:
    """For each centre, its nearest hand, and those a third and two thirds of the way out."""
    examples = np.empty((count, _EXAMPLES, hands.shape[1]), np.uint8)
    for label, places in enumerate(places_by_label(nearest.labels, count)):
        outward = places[np.argsort(nearest.distances[places], kind="stable")]
        examples[label] = hands[outward[np.arange(_EXAMPLES) * len(places) // _EXAMPLES]]
    return examples
