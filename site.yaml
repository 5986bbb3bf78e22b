# Settings for the example site. A project of your own starts with `site-builder init`.
title: Example forecast report
group_by: conference
notes:
  Simulated basketball: >-
    Simulated data. The teams, games, forecasts and odds were made up by a seeded script, which gave the
    power-rating model faults for these pages to find.
  Deutsche Bundesliga: Real results from OpenFootball (public domain), through vega-datasets. The forecasts are walk-forward baselines.
  English Premier League: Real results from OpenFootball (public domain), through vega-datasets. The forecasts are walk-forward baselines.
  Primera Division: Real results from OpenFootball (public domain), through vega-datasets. The forecasts are walk-forward baselines.
  Serie A: Real results from OpenFootball (public domain), through vega-datasets. The forecasts are walk-forward baselines.
  Österreichische Bundesliga: Real results from OpenFootball (public domain), through vega-datasets. The forecasts are walk-forward baselines.
