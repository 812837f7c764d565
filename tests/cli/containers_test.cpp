// Tables in the files that Python libraries write and read.
#include "support/support.hpp"

namespace warptab::testing {
namespace {

class Containers : public ::testing::Test {
 protected:
  void make(const std::string& script) {
    scratch_.write("make.py", "import numpy as np\n" + script);
    const Outcome outcome = scratch_.run("\"${WARPTAB_PYTHON:-python3}\" make.py || /usr/bin/python3 make.py");
    ASSERT_EQ(outcome.status, 0) << outcome.err;
  }

  /// The output, or else the error.
  std::string eval(const std::string& arguments, const std::string& query) {
    const Outcome outcome = scratch_.run("echo " + query + " | warptab lut eval --at - " + arguments);
    EXPECT_TRUE(outcome.status == 0 || outcome.status == 2) << outcome.err;
    return outcome.status == 0 ? outcome.out : outcome.err;
  }

  Scratch scratch_;
};

TEST_F(Containers, Npz) {
  make(
      "np.savez_compressed('t.npz', x=[0, 1, 2], y=[10.0, 20, 40], m0=[1.0, 2], m1=[3.0, 5], odd=np.array([{}]),\n"
      "                    words=np.array([2**64 - 1, 2**53 + 1], np.uint64))");
  EXPECT_EQ(eval("t.npz --symbol x,y", "1.5"), "30\n");
  EXPECT_EQ(eval("t.npz --symbol words", "1"), "9007199254740993\n");
  EXPECT_EQ(eval("t.npz --symbol 'm{}' --members 0,1 --domain 0,1", "1,0.5"), "4\n");
  EXPECT_CONTAINS(eval("t.npz", "0"), "several arrays: x[3], y[3], m0[2], m1[2], words[2]");
}

TEST_F(Containers, Hdf5) {
  make(
      "import h5py\n"
      "with h5py.File('t.h5', 'w') as f:\n"
      "    f['grid/x'], f['grid/y'], f['p'] = [1.0, 2], [10.0, 20, 30], [[1.0, 2, 4], [8, 9, 11]]\n"
      "    f['q'] = [[1.0, 2, 4], [8, 9, np.nan]]\n"
      "    f['rows'] = np.array([(0.0, 5.0), (2.0, 7.0)], [('a', 'f8'), ('b', '>f4')])\n"
      "    f['grid/loop'] = f['grid']\n");
  EXPECT_EQ(eval("t.h5 --symbol /grid/x,grid/y,p", "1.5,25"), "6.5\n");
  EXPECT_EQ(eval("t.h5 --symbol rows.a,rows.b", "1"), "6\n");
  EXPECT_CONTAINS(eval("t.h5 --symbol grid/x,grid/y,q", "1,1"), "t.h5:q[1][2]: error: at x = 2, y = 30, q is nan");
}

TEST_F(Containers, NetcdfNamesItsAxesAndPacksItsValues) {
  make(
      "import h5py, scipy.io\n"
      "packing = {'scale_factor': 0.5, 'add_offset': 100.0, '_FillValue': np.int16(-1)}\n"
      "with h5py.File('4.nc', 'w') as f:\n"
      "    f['x'], f['y'], f['t'], f['gap'] = [0.0, 1], [5.0, 6], np.int16([[0, 2], [4, 6]]), np.int16([3, -1])\n"
      "    for axis, name in enumerate('yx'):\n"
      "        f[name].make_scale(name)\n"
      "        f['t'].dims[axis].attach_scale(f[name])\n"
      "    f['t'].attrs.update(packing)\n"
      "    f['gap'].attrs.update(packing)\n"
      "with scipy.io.netcdf_file('3.nc', 'w') as f:\n"
      "    for name, knots in ('x', [0, 1]), ('y', [5, 6]):\n"
      "        f.createDimension(name, 2)\n"
      "        f.createVariable(name, 'd', (name,))[:] = knots\n"
      "    t = f.createVariable('t', 'h', ('y', 'x'))\n"
      "    t[:], t.scale_factor, t.add_offset = [[0, 2], [4, 6]], 0.5, 100.0\n");
  EXPECT_EQ(eval("4.nc --symbol x,y,t", "1,5"), "101\n");
  EXPECT_EQ(eval("3.nc --symbol x,y,t", "1,5"), "101\n");
  EXPECT_CONTAINS(eval("4.nc --symbol x,gap", "0"), "4.nc:gap[1]: error: at x = 1, gap is nan");
}

TEST_F(Containers, NetcdfValuesOutOfBoundsAreMissing) {
  make(
      "import h5py\n"
      "with h5py.File('t.nc', 'w') as f:\n"
      "    f['x'], f['a'], f['b'], f['c'] = [0.0, 1], [2.0, 9999], [-5.0, 2], np.int16([-4, 2])\n"
      "    f['a'].attrs['valid_range'], f['b'].attrs['valid_min'] = [0, 100], 0\n"
      "    f['c'].attrs.update({'add_offset': 300.0, 'valid_range': [150.0, 400.0]})\n");
  EXPECT_CONTAINS(eval("t.nc --symbol x,a", "0"), "at x = 1, a is nan");
  EXPECT_CONTAINS(eval("t.nc --symbol x,b", "0"), "at x = 0, b is nan");
  EXPECT_EQ(eval("t.nc --symbol x,c", "0.5"), "299\n");
}

TEST_F(Containers, MatFiles) {
  make(
      "import h5py, scipy.io\n"
      "X, Y = np.meshgrid([0.0, 1], [5.0, 6])\n"
      "Z = np.array([[1.0, 2], [3, 4]])\n"
      "scipy.io.savemat('t.mat', {'x': X[0], 's': {'y': Y[:, 0]}, 'X': X, 'Y': Y, 'Z': Z, 'c': [1j, 2]})\n"
      "with h5py.File('new.mat', 'w', userblock_size=512) as f:\n"
      "    for name, value in ('x', X[:1]), ('y', Y[:, :1]), ('Z', Z):\n"
      "        f[name] = value.T\n"
      "        f[name].attrs['MATLAB_class'] = np.bytes_('double')\n"
      "open('new.mat', 'r+b').write(b'MATLAB 7.3 MAT-file')\n");
  EXPECT_EQ(eval("t.mat --symbol x,s.y,Z --transposed true", "1,5"), "2\n");
  EXPECT_EQ(eval("new.mat --symbol x,y,Z --transposed true", "1,5"), "2\n");
  EXPECT_EQ(eval("t.mat --symbol X,Y,Z", "1,5"), "2\n");
  EXPECT_EQ(eval("t.mat --symbol s.y", "1"), "6\n");
  EXPECT_CONTAINS(eval("t.mat --symbol x,s.y,Z", "1,5"), "set transposed");
  EXPECT_CONTAINS(eval("t.mat --symbol c", "1"), "dtype is '<c16'");
}

TEST_F(Containers, Workbooks) {
  make(
      "import openpyxl\n"
      "def save(name, **sheets):\n"
      "    book = openpyxl.Workbook()\n"
      "    book.active.append(['Read me'])\n"
      "    for title, rows in sheets.items():\n"
      "        sheet = book.create_sheet(title)\n"
      "        for row in rows:\n"
      "            sheet.append(row)\n"
      "    book.save(name)\n"
      "gain = [['Gain, run 7'], [], [None, 'x\\n[m]', 'y'], [None, 0, 10], [None, 1, '20'], [None, 2, 40.5]]\n"
      "save('one.xlsx', Gain=gain)\n"
      "save('more.xlsx', Gain=gain, Bad=[['x', 'y'], [0, 1], [], [1, 'n/a']], Sums=[[0, '=1+1'], [1, '=2+2']])\n");
  EXPECT_EQ(eval("one.xlsx", "1.5"), "30.25\n");
  EXPECT_EQ(eval("more.xlsx --symbol Gain --inputs x", "0.5"), "15\n");
  EXPECT_CONTAINS(eval("more.xlsx", "0"), "choose one with the key symbol; the sheets are Sheet, Gain, Bad, Sums");
  EXPECT_CONTAINS(eval("more.xlsx --symbol Bad", "0"), "more.xlsx:Bad!B4: error: 'n/a' is not a number");
  EXPECT_CONTAINS(eval("more.xlsx --symbol Sums", "0"), "the formula has no stored result");
}

TEST_F(Containers, ADamagedFileOrAMissingPackageIsNamed) {
  scratch_.write("t.h5", "no HDF5");
  EXPECT_CONTAINS(eval("t.h5", "0"), "t.h5: error: the file cannot be read");
  scratch_.write("hidden/numpy.py", "raise ImportError");
  EXPECT_CONTAINS(scratch_.run("PYTHONPATH=hidden warptab lut inspect t.h5").err, "lacks the package numpy");
}

}  // namespace
}  // namespace warptab::testing
