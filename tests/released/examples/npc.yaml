# Townsfolk. Run it with: roll sheet npc.yaml -n 10 --set level=3
name: "[[names.md#Given]] [[names.md#Family]]"
level: 1
con: 4d6t3
_bonus: floor((@con - 10) / 2)
hp: max(1, (@level)d8 + @level * @_bonus)
height: {type: gaussian, min: 150, max: 200, decimals: 0}
mood:
  type: weighted
  weights: {wary: 3, cheerful: 2, drunk: 1}
purse: "{2d6 x 10} sp"
