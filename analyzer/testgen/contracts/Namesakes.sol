// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

interface IERC20 {
    function decimals() external view returns (uint8);
    function balanceOf(address owner) external view returns (uint256);
}

interface AggregatorV3Interface {
    function decimals() external view returns (uint8);
    function latestRoundData() external view returns (uint80, int256, uint256, uint256, uint80);
}

interface IQuoter {
    function quote(uint256 amount) external view returns (uint256);
}

contract Clock is IERC20, AggregatorV3Interface, IQuoter {
    function decimals() external pure override(IERC20, AggregatorV3Interface) returns (uint8) {
        return 2;
    }

    function balanceOf(address) external view returns (uint256) {
        return block.timestamp;
    }

    function latestRoundData() external view returns (uint80, int256, uint256, uint256, uint80) {
        return (0, int256(block.number), 0, block.number, 0);
    }

    function quote(uint256) external view returns (uint256) {
        return block.timestamp;
    }
}
