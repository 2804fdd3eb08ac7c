# A drawn map of a furnished house, 10 by 7 m, in the form that Nav2's map saver writes.
image: sample_house.png
mode: trinary
resolution: 0.05
origin: [-2.75, -3.75, 0]
negate: 0
occupied_thresh: 0.65
free_thresh: 0.196
