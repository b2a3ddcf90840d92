package io.rangefold.runtime.distinct;

/** What the labels of a join's side stand for. */
enum Role {
  GROUPS,
  VALUES;

  Role other() {
    return this == GROUPS ? VALUES : GROUPS;
  }

  /** How many labels the role has, if the groups have so many slots. */
  int labels(int slots, Targets targets) {
    return this == GROUPS ? slots : targets.values().count();
  }
}
