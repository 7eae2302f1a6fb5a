# The generator does not know JSON Lines, in which GET /v1/replays answers.
content_type_overrides:
  application/jsonl: text/plain
post_hooks: []
