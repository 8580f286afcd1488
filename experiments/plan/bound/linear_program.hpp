// A linear program, solved by Clp, which is loaded on first use.
#pragma once

#include <span>
#include <vector>

namespace berth::plan {

// Minimises the cost of the columns, with each row's sum at least its floor.
class LinearProgram {
 public:
  static constexpr double kUnbounded = 1e30;

  struct Entry {
    int row;
    double value;
  };

  // Throws std::runtime_error if Clp is not installed.
  explicit LinearProgram(std::span<const double> floors);
  LinearProgram(const LinearProgram&) = delete;
  LinearProgram& operator=(const LinearProgram&) = delete;
  ~LinearProgram();

  void add_column(double cost, std::span<const Entry> entries, double min = 0,
                  double max = kUnbounded);

  // Starts from the last solution. False unless it reaches an optimum.
  bool solve();

  double cost() const;
  double value(int column) const;
  double dual(int row) const;  // never negative

 private:
  // Clp copies its matrix at each addition, so columns are handed over together.
  struct NewColumns {
    std::vector<double> costs, mins, maxes, values;
    std::vector<int> starts{0}, rows;
  };

  void* model_;
  NewColumns new_;
};

}  // namespace berth::plan
