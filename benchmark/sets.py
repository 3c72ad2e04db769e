"""The sets of the corpus, by kind, and which of them run unasked."""

# First-contact batches. Each is two sets: `NAME-bugs` and `NAME-deployed`.
BATCHES = ("batch1", "batch2", "batch3", "batch4", "batch5")
# List a batch here once it has been scored. Until then it is read only when its sets are named.
TUNED_BATCHES: tuple[str, ...] = ("batch1", "batch2", "batch3", "batch4", "batch5")

WITH_BUGS = ("paper", "contests", "audits", "fixes", "history", *(f"{batch}-bugs" for batch in BATCHES))
DEPLOYED = ("clean", "production", *(f"{batch}-deployed" for batch in BATCHES))
ALL = ("artifact", *WITH_BUGS, *DEPLOYED, "commented", "web3bugs")

FRESH = tuple(
    f"{batch}-{kind}" for batch in BATCHES if batch not in TUNED_BATCHES for kind in ("bugs", "deployed")
)
TUNED = tuple(name for name in ALL if name not in FRESH)
