// Catch2 2.13 or 3.
#ifndef ILI_UNITTESTS_CATCH_H
#define ILI_UNITTESTS_CATCH_H

#if ILI_CATCH_MAJOR >= 3
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#else
#include <catch2/catch.hpp>
#endif

#endif
