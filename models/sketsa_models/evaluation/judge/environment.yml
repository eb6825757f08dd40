# MediaPipe 0.10.21, the last to bundle its models, pins numpy and protobuf below what Sketsa needs.
channels: [conda-forge]
dependencies:
  - python=3.11
  - numpy<2
  - dlib=20.*=cpu*
  - pytorch-cpu
  - torchvision
  - timm
  - libblas=*=*mkl
  - pip
  - pip:
      - mediapipe==0.10.21
      - face_recognition_models==0.3.0
      - brisque==0.2.0
      - mmeval==0.2.1
