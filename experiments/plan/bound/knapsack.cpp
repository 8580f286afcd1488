#include "experiments/plan/bound/knapsack.hpp"

#include <algorithm>
#include <functional>
#include <limits>

namespace berth::plan {
namespace {

// A branch must promise this much more than the best so far.
constexpr double kMargin = 1 + 1e-9;

// Without the offers that are worthless, or that another can always replace.
std::vector<Offer> useful(std::vector<Offer> offers, const Size& capacity) {
  std::ranges::sort(offers, [](const Offer& a, const Offer& b) {
    return std::tie(b.value, a.size, a.item) < std::tie(a.value, b.size, b.item);
  });
  std::vector<Offer> kept;
  for (const Offer& offer : offers) {
    const auto replaces = [&](const Offer& other) {
      return std::ranges::equal(other.size, offer.size, std::less_equal()) &&
             how_many_fit(other.size, capacity, other.most + 1) <= other.most;
    };
    if (offer.value > 0 && std::ranges::none_of(kept, replaces)) kept.push_back(offer);
  }
  return kept;
}

class Filler {
 public:
  Filler(std::vector<Offer> offers, const Size& capacity, std::int64_t most_steps)
      : offers_(useful(std::move(offers), capacity)), capacity_(capacity), most_steps_(most_steps) {
    const auto density = [&](const Offer& offer) {
      return offer.value / largest_share(offer.size);
    };
    std::ranges::stable_sort(offers_, std::greater(), density);
    rests_.resize(offers_.size() + 1);
    for (std::size_t index = offers_.size(); index-- > 0;) {
      const Offer& offer = offers_[index];
      Rest& rest = rests_[index] = rests_[index + 1];
      const double all =
          offer.value * static_cast<double>(how_many_fit(offer.size, capacity, offer.most));
      for (std::size_t dimension = 0; dimension < kDimensions; ++dimension) {
        const auto amount = static_cast<double>(offer.size[dimension]);
        if (amount > 0) {
          rest.rate[dimension] = std::max(rest.rate[dimension], offer.value / amount);
        } else {
          rest.free[dimension] += all;
        }
        rest.least[dimension] = std::min(rest.least[dimension], offer.size[dimension]);
      }
    }
  }

  Fillings fill() && {
    extend(0, capacity_, 0);
    result_.ceiling = (result_.steps > most_steps_ ? promise(0, capacity_) : best_) * kMargin;
    return std::move(result_);
  }

 private:
  // Of the offers from some position on, by dimension.
  struct Rest {
    std::array<double, kDimensions> rate{};  // the most value for one unit
    std::array<double, kDimensions> free{};  // the value of all that takes none of it
    Size least = [] {
      Size size;
      size.fill(kUnlimited);
      return size;
    }();
  };

  double largest_share(const Size& size) const {
    double share = std::numeric_limits<double>::epsilon();
    for (std::size_t dimension = 0; dimension < kDimensions; ++dimension) {
      if (size[dimension] == 0) continue;
      share = std::max(
          share, static_cast<double>(size[dimension]) / static_cast<double>(capacity_[dimension]));
    }
    return share;
  }

  // At least what the offers from `first` on can add.
  double promise(std::size_t first, const Size& room) const {
    const Rest& rest = rests_[first];
    double most = std::numeric_limits<double>::infinity();
    for (std::size_t dimension = 0; dimension < kDimensions; ++dimension) {
      if (room[dimension] < rest.least[dimension]) return 0;
      most = std::min(
          most, rest.free[dimension] + rest.rate[dimension] * static_cast<double>(room[dimension]));
    }
    return most;
  }

  void extend(std::size_t first, const Size& room, double value) {
    if (value > best_) {
      best_ = value;
      result_.found.emplace_back(value, taken_);
    }
    for (std::size_t index = first; index < offers_.size(); ++index) {
      if (value + promise(index, room) <= best_ * kMargin || ++result_.steps > most_steps_) return;
      const Offer& offer = offers_[index];
      for (std::int64_t count = how_many_fit(offer.size, room, offer.most);
           count > 0 && ++result_.steps <= most_steps_; --count) {
        Size left = room;
        for (std::size_t dimension = 0; dimension < kDimensions; ++dimension)
          left[dimension] -= offer.size[dimension] * count;
        taken_.emplace_back(offer.item, count);
        extend(index + 1, left, value + offer.value * static_cast<double>(count));
        taken_.pop_back();
      }
    }
  }

  std::vector<Offer> offers_;
  Size capacity_;
  std::int64_t most_steps_;
  std::vector<Rest> rests_;
  Filling taken_;
  double best_ = 0;
  Fillings result_;
};

}  // namespace

std::int64_t how_many_fit(const Size& size, const Size& room, std::int64_t most) {
  if (!std::ranges::equal(size, room, std::less_equal())) return 0;
  for (std::size_t dimension = 0; dimension < kDimensions && most > 1; ++dimension) {
    if (size[dimension] > 0) most = std::min(most, room[dimension] / size[dimension]);
  }
  return most;
}

Fillings fill_node(std::vector<Offer> offers, const Size& capacity, std::int64_t most_steps) {
  return Filler(std::move(offers), capacity, most_steps).fill();
}

}  // namespace berth::plan
