"""What a negation denies, read from word order alone.

A parser misreads the fragments, lists and forms in which most findings and features are denied,
and reads them differently in each letter case. These rules see only lower-case words.
"""
