#include "experiments/plan/bound/linear_program.hpp"

#include <algorithm>
#include <mutex>

// Without this, the header gives its functions C++ linkage.
#define COIN_EXTERN_C
#include <Clp_C_Interface.h>

#include "base/shared_library.hpp"

#define BERTH_CLP(function) BERTH_LOADED("libClp.so.1", function)

namespace berth::plan {
namespace {

// Clp does not promise that separate models share nothing.
std::mutex solver_mutex;

}  // namespace

LinearProgram::LinearProgram(std::span<const double> floors) {
  const std::lock_guard lock(solver_mutex);
  model_ = BERTH_CLP(Clp_newModel)();
  BERTH_CLP(Clp_setLogLevel)(model_, 0);
  BERTH_CLP(Clp_loadProblem)
  (model_, 0, static_cast<int>(floors.size()), new_.starts.data(), nullptr, nullptr, nullptr,
   nullptr, nullptr, floors.data(), nullptr);
}

LinearProgram::~LinearProgram() { BERTH_CLP(Clp_deleteModel)(model_); }

void LinearProgram::add_column(double cost, std::span<const Entry> entries, double min,
                               double max) {
  new_.costs.push_back(cost);
  new_.mins.push_back(min);
  new_.maxes.push_back(max);
  for (const auto& [row, value] : entries) {
    new_.rows.push_back(row);
    new_.values.push_back(value);
  }
  new_.starts.push_back(static_cast<int>(new_.rows.size()));
}

bool LinearProgram::solve() {
  const std::lock_guard lock(solver_mutex);
  BERTH_CLP(Clp_addColumns)
  (model_, static_cast<int>(new_.costs.size()), new_.mins.data(), new_.maxes.data(),
   new_.costs.data(), new_.starts.data(), new_.rows.data(), new_.values.data());
  new_ = {};
  BERTH_CLP(Clp_primal)(model_, 0);
  return BERTH_CLP(Clp_status)(model_) == 0;
}

double LinearProgram::cost() const { return BERTH_CLP(Clp_objectiveValue)(model_); }

double LinearProgram::value(int column) const {
  return BERTH_CLP(Clp_primalColumnSolution)(model_)[column];
}

double LinearProgram::dual(int row) const {
  return std::max(BERTH_CLP(Clp_dualRowSolution)(model_)[row], 0.0);
}

}  // namespace berth::plan
