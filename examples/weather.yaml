# Run it with: roll sheet weather.yaml -n 30
day: "@row"
temp: round((prev(@temp, 12) * 3 + 12) / 4) + d7 - 4
_sky: "[[skies#Sky with 2d6 + prev(@_drift, 0)]]"
_drift: "@_sky.drift"
sky: "{@_sky.sky}"
