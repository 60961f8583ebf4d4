// Sums across a workgroup whose subgroups may be of any size, and need not be full.

shared uint subgroup_sums[columns];

// The sum over the invocations of lower rank(). The whole workgroup calls it, and it is a barrier.
uint sum_before(uint value) {
    uint before = subgroupExclusiveAdd(value);
    uint sum = subgroupAdd(value);
    if (subgroupElect()) subgroup_sums[gl_SubgroupID] = sum;
    barrier();
    for (uint i = 0u; i < gl_SubgroupID; ++i) before += subgroup_sums[i];
    barrier();
    return before;
}

// An invocation's place in the order of the subgroups, which Vulkan does not tie to gl_LocalInvocationIndex.
uint rank() { return sum_before(1u); }
