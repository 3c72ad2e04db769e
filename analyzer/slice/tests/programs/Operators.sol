pragma solidity ^0.8.0;

uint256 constant SCALE = 10 ** 9;

contract Operators {
    uint256 constant WAD = 1e18;
    uint256 constant YEAR = 365 days;
    uint256 constant PER_SECOND = WAD / YEAR;
    uint256 constant PER_YEAR = PER_SECOND * YEAR;

    function value(uint256 amount, uint256 price) external pure returns (uint256) {
        return (amount * price) / WAD;
    }

    function normalised(uint256 amount, uint8 decimals) external pure returns (uint256) {
        if (decimals > 18) amount /= 10 ** (decimals - 18);
        else if (decimals < 18) amount *= 10 ** (18 - decimals);
        return amount;
    }

    function truncatedConstants(uint256 amount) external pure returns (uint256) {
        return amount / SCALE + PER_YEAR;
    }

    function literalFractions(uint256 amount) external pure returns (uint256) {
        return amount + (5 / 2) * 2 + (uint256(7) / 2) * 200 + 0.5 ether;
    }

    function narrowed(uint256 amount) external pure returns (uint256) {
        return uint256(uint64(amount)) * 3;
    }

    function narrowedLater(uint256 amount) external pure returns (uint256) {
        uint256 kept = (uint32(amount));
        return 1 + kept;
    }

    function narrowTypes(uint32 elapsed, uint112 reserve) external pure returns (uint256) {
        return elapsed * elapsed + reserve / 3;
    }

    function wrapping(uint8 a, uint8 b) external pure returns (uint256) {
        unchecked {
            return a + b - 3;
        }
    }

    function signed(int256 a, int128 b) external pure returns (int256) {
        return (a - b) / 7 + (a % 5);
    }

    function bits(uint256 word, uint8 count) external pure returns (uint256) {
        return ((word << count) >> 3) ^ (word & 0xff00) ^ (word >> count | 1);
    }

    function power(uint256 base, uint8 exponent) external pure returns (uint256) {
        return base ** exponent % 1000003;
    }

    function guarded(uint256 shares, uint256 supply) external pure returns (uint256 part) {
        require(shares <= supply, "too many");
        part = supply == 0 || WAD / supply > 1e17 ? shares : (shares * WAD) / supply;
    }

    function shortCircuit(uint256 a, uint256 b) external pure returns (uint256) {
        if (b != 0 && a / b > 2) return 1;
        if (!(a >= b)) revert();
        return 2;
    }

    function throughHelpers(uint256 a, uint256 b) external pure returns (uint256) {
        (uint256 low, uint256 high) = sorted(a, b);
        return halfUp(low, 3e17) + high / 2;
    }

    function inAssembly(uint256 a, uint256 b) external pure returns (uint256 c) {
        assembly {
            c := add(mul(div(5, 2), 2), add(div(a, b), gt(mod(a, b), 0)))
        }
    }

    function signedInAssembly(uint256 a, uint256 b) external pure returns (uint256 c) {
        if (a < b) return 0;
        assembly {
            c := add(slt(a, b), sar(200, sdiv(a, 2)))
        }
    }

    function sorted(uint256 a, uint256 b) internal pure returns (uint256, uint256) {
        return a < b ? (a, b) : (b, a);
    }

    function halfUp(uint256 a, uint256 b) internal pure returns (uint256) {
        return (a * b + WAD / 2) / WAD;
    }
}
