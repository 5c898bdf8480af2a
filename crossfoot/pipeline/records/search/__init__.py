"""A search over programs for a question about records, ranked by a model taught by answers alone.

    sheet, asked -> conditions -> choices of rows -> candidates -> ranker -> the executor

Candidates are worked out roughly, on bit masks and floats. That only ranks them: every answer comes
from the executor.
"""
