"""What the CPU and GPU benchmarks share."""


def resnet50_shapes():
    """The 161 trainable tensors of ResNet-50 (25.56M values)."""
    shapes = {}

    def conv_bn(name, out_channels, in_channels, kernel):
        shapes[name + "_weight"] = (out_channels, in_channels, kernel, kernel)
        shapes[name + "_bn_gamma"] = (out_channels,)
        shapes[name + "_bn_beta"] = (out_channels,)

    conv_bn("conv0", 64, 3, 7)
    channels = 64
    for stage, (width, units) in enumerate([(64, 3), (128, 4), (256, 6), (512, 3)]):
        for unit in range(units):
            prefix = f"stage{stage}_unit{unit}"
            conv_bn(prefix + "_conv1", width, channels, 1)
            conv_bn(prefix + "_conv2", width, width, 3)
            conv_bn(prefix + "_conv3", 4 * width, width, 1)
            if unit == 0:
                conv_bn(prefix + "_shortcut", 4 * width, channels, 1)
            channels = 4 * width
    shapes["fc_weight"] = (1000, 2048)
    shapes["fc_bias"] = (1000,)
    return shapes
