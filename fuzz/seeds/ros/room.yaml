image: map.pgm
mode: trinary
resolution: 0.1
origin: [-2.5, 1, 0.3]
negate: 0
occupied_thresh: 0.65
free_thresh: 0.2
