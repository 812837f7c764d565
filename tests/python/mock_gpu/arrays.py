"""Importing this makes warptab take every NumPy array for one on GPU 0, whose current stream is STREAM."""

import ctypes

from warptab._libraries import NumPy

STREAM = 7
DLPACK_CUDA = 2

ctypes.pythonapi.PyCapsule_GetPointer.restype = ctypes.c_void_p


def export(library, array):
    capsule = array.__dlpack__()
    tensor = ctypes.pythonapi.PyCapsule_GetPointer(ctypes.py_object(capsule), b"dltensor")
    # The kind of device follows the pointer to the data.
    ctypes.c_int.from_address(tensor + 8).value = DLPACK_CUDA
    return capsule


NumPy.export = export
NumPy.stream = lambda library, device: STREAM
