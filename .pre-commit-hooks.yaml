- id: unnegate
  name: unnegate
  description: Offer affirmative wording for the negations in documents.
  entry: unnegate check --only-known
  language: python
  types: [text]
  # One process, so that the generator loads once.
  require_serial: true
