# A small YOLO oriented-box network with one class and one output, at stride 8.
# The reader scales cards to about 40 px wide, so stages for large objects are not needed.
# Plain convolutions with ReLU train fastest on a processor, and quantise well.
nc: 1
activation: torch.nn.ReLU(inplace=True)
backbone:
  - [-1, 1, Conv, [16, 3, 2]]
  - [-1, 1, Conv, [32, 3, 2]]
  - [-1, 1, Bottleneck, [32]]
  - [-1, 1, Conv, [64, 3, 2]]
  - [-1, 2, Bottleneck, [64]] # 4: stride 8
  - [-1, 1, Conv, [128, 3, 2]]
  - [-1, 2, Bottleneck, [128]] # 6: stride 16
  - [-1, 1, Conv, [128, 3, 2]]
  - [-1, 1, Bottleneck, [128]]
head:
  - [-1, 1, nn.Upsample, [None, 2, nearest]]
  - [[-1, 6], 1, Concat, [1]]
  - [-1, 1, Conv, [96, 1, 1]]
  - [-1, 1, Conv, [64, 3, 1]]
  - [-1, 1, nn.Upsample, [None, 2, nearest]]
  - [[-1, 4], 1, Concat, [1]]
  - [-1, 1, Conv, [64, 1, 1]]
  - [-1, 1, Conv, [48, 3, 1]]
  - [[-1], 1, OBB, [nc, 1]]
