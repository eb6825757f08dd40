"""How each dial moves the face's landmarks.

A row is: points on one side of the face, then how many pixels they go outward and down when the dial is at 1.
The other side does the same. Numbers are MediaPipe mesh points; names are the extra points below.
"""

EXTRA_POINTS = {
    "ear_top": (51, 118), "ear_rim": (49, 138), "ear_lobe": (59, 164),
    "crown": (128, 18), "crown_side": (66, 38), "neck": (84, 226), "shoulder": (30, 252), "throat": (128, 256),
}  # fmt: skip

Move = tuple[list[int | str], float, float]

_EYE: list[int | str] = [33, 160, 159, 158, 133, 153, 145, 144]
_BROW_TOP: list[int | str] = [70, 105, 107]
_BROW_BOTTOM: list[int | str] = [46, 52, 55]
_NOSE_END: list[int | str] = [1, 2, 98, 129, 49]
_MOUTH: list[int | str] = [61, 39, 0, 181, 17, 13, 81]
_CHIN: list[int | str] = [176, 152]
_EAR: list[int | str] = ["ear_top", "ear_rim", "ear_lobe"]

MOVES: dict[str, list[Move]] = {
    "age": [([172, 150], 1.6, 1.6), ([0, 39], 0, 1.1), ([17, 181], 0, -0.9), ([160, 159, 158], 0, 0.45),
            ([1, 129], 0.5, 0.8), ([61], 0, 0.7), (["ear_lobe"], 0.5, 2)],
    "build": [([234], 3.5, 0), ([132], 7, 0), ([172], 8.5, 2.5), ([150], 7, 3.5), ([176], 3.5, 3), ([152], 0, 2.5),
              ([205], 2, 0), (_EAR, 3.5, 0), (["ear_lobe"], 3, 0), (["neck"], 9, 0), (["shoulder"], 0, -4)],
    "face_length": [(_NOSE_END, 0, 1.5), (_MOUTH, 0, 3.5), ([172], -2.5, 5), ([150], -1.5, 7.5), (_CHIN, 0, 9),
                    ([162, 234, 132, *_EAR], -3, 0), ([10, 67], 0, -3), (["throat", "neck"], 0, 4)],
    "cheek_fullness": [([234], 2.5, 0), ([132], 5, 0), ([172], 4, 0), ([150], 1.5, 0), (_EAR, 3, 0)],
    "forehead_width": [([54, 162], 4, 0), ([67, "crown_side"], 3, 0), ([234, *_EAR], 1.5, 0)],
    "jaw": [([132], 2.5, 0), ([172], 7, 3), ([150], 5.5, 2.5), (["neck"], 3, 0)],
    "cheekbones": [([234], 2.8, -2), ([162], 1.6, 0), ([117], 2, -2.5), ([205], 0.5, -2), ([132, 172], -1.2, -1),
                   (_EAR, 2.2, 0)],
    "chin_width": [([176], 4.5, 2), ([150], 3.5, 2), ([152], 0, -1.2)],
    "chin_length": [(_CHIN, 0, 8), ([150], 0, 4.5), (["throat"], 0, 4)],
    "chin_protrusion": [(_CHIN, 0.5, 3.5)],
    "eye_size": [([33], 1.8, 0), ([133], -1, 0), ([160], 1, -1.5), ([159], 0, -1.8), ([158], -0.7, -1.5),
                 ([144], 0.8, 0.9), ([145], 0, 1.1), ([153], -0.6, 0.9)],
    "eye_spacing": [(_EYE, 3.2, 0), ([107, 55, 105, 52], 2.6, 0), ([70, 46], 1.6, 0)],
    "eye_slant": [([33], 0, -2.8), ([160, 144], 0, -1.4), ([158, 153], 0, 0.6), ([133], 0, 1.4), ([70, 46], 0, -1.4)],
    "brow_height": [([*_BROW_TOP, *_BROW_BOTTOM], 0, -4)],
    "brow_thickness": [(_BROW_TOP, 0, -1.9), (_BROW_BOTTOM, 0, 1.5)],
    "nose_length": [(_NOSE_END, 0, 4.6), ([195, 174], 0, 2)],
    "nose_width": [([129, 49], 4, 0), ([98], 3.4, 0), ([174], 1.4, 0)],
    "nose_bridge": [([174], -1.6, 0), ([1], 0, 1)],
    "lips": [([0, 39], 0, -2.6), ([17], 0, 3.4), ([181], 0, 2.9)],
    "lip_curve": [([61], 1.2, -3.2), ([81, 39, 181], 0.3, -0.4), ([13, 17, 0], 0, 0.6), ([205], 0.5, -1.2)],
    "mouth_open": [(_CHIN, 0, 3)],
    "ear_size": [(["ear_top"], 2, -4), (["ear_rim"], 3, 0), (["ear_lobe"], 1.5, 4)],
    "ear_protrusion": [(["ear_top"], 6, -1), (["ear_rim"], 7, 0), (["ear_lobe"], 2.5, 0)],
}  # fmt: skip

# What each sex adds to its measured mean shape: landmarks say nothing of the neck, and little of the brows' weight.
FRAMES: dict[str, list[Move]] = {
    "male": [(["neck"], 3, -2), (["shoulder"], 0, -3)],
    "female": [(["neck"], -4, 2), (["shoulder"], 0, 2), ([172, 150], -1, -0.5), (_BROW_BOTTOM, 0, -0.8), (_EAR, -1, 0)],
}
